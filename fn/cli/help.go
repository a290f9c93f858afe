package cli

// helpTemplate puts the long text last, since most who ask want an example or a flag.
const helpTemplate = `{{.Short}}
{{if .HasExample}}
Examples:
{{.Example}}
{{end}}
Usage:
  {{.UseLine}}

Flags:
{{.LocalFlags.FlagUsages}}{{if .HasAvailableSubCommands}}
Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}
{{end}}{{with .Long}}
{{.}}
{{end}}`

// rootHelp is also what kpt fn doc shows, so it covers the config and the hosts.
const rootHelp = `set-scheduling sets where the pods in Kubernetes manifests may run. It merges
node selectors, tolerations, affinity, spread constraints and class names into
every workload, converts nodename selectors to nodetype, and leaves all other
bytes as they are.

It reads YAML or JSON from files, folders or standard input, and prints the
result. A ResourceList, as kustomize and kpt send it, gets a ResourceList back.
A kustomize tree is edited by what it builds to, and a Helm release through its
values.

Config (--config, or a ResourceList's functionConfig):

  apiVersion: set-scheduling.fn/v1
  kind: SetScheduling
  metadata:
    name: platform
  spec:
    nodeSelector:
      pool: general
    tolerations:
    - {key: dedicated, value: platform, effect: NoSchedule}
    exclude:
    - kind: DaemonSet
    rules:
    - name: gpu
      include:
      - requests: nvidia.com/gpu
      nodeSelector:
        pool: gpu

The spec also takes affinity, topologySpreadConstraints, priorityClassName,
schedulerName, runtimeClassName, defaults, remove, include, onConflict, migrate,
track, customResources, charts, nodes, nodesFromInput, accept and check.
"set-scheduling schema" describes each. Flags add to the spec's top level, and win.

A ConfigMap is a config too, with these keys:

  nodeSelector       a=b,c=d
  tolerations        key=value:Effect,key:Effect,key
  priorityClassName, schedulerName, runtimeClassName
  onConflict         override, keep or fail
  migrate            beta-labels,control-plane,karpenter
  keepNodename       true
  eitherLabel        true
  accept             codes of warnings, such as leftover,no-match

Hosts:

  kpt        kpt fn eval --exec set-scheduling -- nodeSelector=pool=general
             or name the image set-scheduling:latest in a Kptfile's pipeline
  kustomize  list the config under transformers, with the annotation
             config.kubernetes.io/function, and build with
             --enable-alpha-plugins (and --enable-exec for the binary)
  Helm       helm template CHART | set-scheduling -c config.yaml

Exit codes:

  0  done
  1  an error finding, a pending change under --check, a warning under --strict
  2  bad usage, a bad config, or a file that cannot be read or written`

const rootExamples = `  set-scheduling --node-selector pool=general --diff manifests/
  set-scheduling -c config.yaml --write manifests/
  set-scheduling -c config.yaml --check --strict --baseline known.json manifests/
  set-scheduling explain -c config.yaml manifests/
  kustomize build . | set-scheduling --toleration spot:NoSchedule`

const explainHelp = `explain shows, for each pod in each deployment, its state, the rules that match
it, what a run would change, and whether that restarts it.
Given nodes, in the config or by --nodes, it also shows where the pod
may run before and after. It writes no manifest, and exits as the run would.`

const explainExamples = `  set-scheduling explain -c config.yaml manifests/
  kubectl get nodes -o yaml | set-scheduling explain -c config.yaml --nodes - manifests/`

const admissionHelp = `admission prints a MutatingAdmissionPolicy and its binding. Under them, the API
server gives each new pod what a run would have given it. With onConflict: fail,
a ValidatingAdmissionPolicy denies the pods that contradict the config.

The policy leaves alone kube-system, the pods of DaemonSets, and pods that are
bound to a node. It cannot see set-scheduling.fn/skip on a workload, so give
the paths of your manifests, and it leaves those workloads out by name. It also
learns from them which workloads have data on their node behind a claim.

A config that asks about what a Pod does not show, such as its path or its
chart, is refused. Kubernetes 1.34 and 1.35 need --kube-version, and the feature
gate MutatingAdmissionPolicy.`

const admissionExamples = `  set-scheduling admission -c config.yaml manifests/ | kubectl apply --server-side -f -
  set-scheduling admission --kube-version 1.35 --node-selector pool=general`

const sitesHelp = `sites finds the scheduling fields in CustomResourceDefinitions, and prints
entries for the config's customResources. With no file it prints the built-in
catalogue, which has the same format.

Given a Helm chart, as a folder or an archive, it renders the chart to find the
values that place each pod, and prints an entry for the config's charts.`

const sitesExamples = `  set-scheduling sites
  kubectl get crd widgets.example.com -o yaml | set-scheduling sites -
  set-scheduling sites charts/ledger --values values.yaml`
