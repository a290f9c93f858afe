// Package fn sets where the pods in Kubernetes manifests may run.
//
// It offers the engine of the set-scheduling command in three forms: [Transform] for bytes,
// [Processor] for the kpt functions SDK, and [Filter] for a kyaml pipeline. Only Transform keeps
// every byte outside the edit, since the other two are handed documents that are parsed already.
//
// A config is a SetScheduling or a ConfigMap, in YAML or JSON. All three are safe for concurrent use.
package fn
