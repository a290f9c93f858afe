// Package fn sets where the pods in Kubernetes manifests may run.
//
// It offers the engine of the set-scheduling command in three forms: [Transform] for bytes,
// [Processor] for the kpt functions SDK, and [Filter] for a kyaml pipeline. Only Transform keeps
// every byte outside the edit, since the other two are handed documents that are parsed already.
//
// A config is a SetScheduling or a ConfigMap, in YAML or JSON. All three are safe for concurrent use.
package fn

import (
	"bytes"
	"errors"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
)

// configName is what findings call the config.
const configName = "<config>"

// Transform applies a config to a stream of YAML or JSON documents, or to a ResourceList, and
// returns it in the same format and encoding. Without a config, a ResourceList's functionConfig is
// used, and otherwise only the nodename migration runs.
//
// The findings come back in any case. The error is set if one of them is an [Error]. The output is
// then nil, but for a ResourceList, which comes back with its results and its items unchanged.
func Transform(manifests, config []byte) ([]byte, []Finding, error) {
	result := run([]engine.Input{{Name: "<input>", Data: manifests}}, config)
	findings := findingsOf(result.Findings)
	failed := failure(findings)
	stream := result.ResourceList
	if stream == nil {
		if failed != nil {
			return nil, findings, failed
		}
		stream = result.Outputs[0]
	}
	output := bytes.NewBuffer(make([]byte, 0, len(manifests)+len(manifests)/4))
	if _, err := stream.WriteTo(output); err != nil {
		return nil, findings, errors.Join(failed, err)
	}
	return output.Bytes(), findings, failed
}

func run(inputs []engine.Input, config []byte) engine.Result {
	request := engine.Request{Inputs: inputs, Details: true}
	if len(config) > 0 {
		request.Config = &engine.Input{Name: configName, Data: config}
	}
	return engine.Run(request)
}
