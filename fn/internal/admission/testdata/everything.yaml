apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: everything
spec:
  exclude:
  - namespaceLabelSelector: level>2,!placed
  - {kind: Job|CronJob, podLabelSelector: tier notin (front)}
  accept:
  - code: node-local-data
    include: [{name: cache-.*}]
  migrate:
    presets: [beta-labels, control-plane]
    labels:
    - {from: rack, to: example.com/rack, values: {"1": a, "2": b}, complete: true}
    - {from: group, to: example.com/group, values: {blue: general}}
    taints:
    - {from: dedicated, to: example.com/dedicated, values: {a: b}}
  nodeSelector: {pool: shop, kubernetes.io/os: linux}
  tolerations:
  - {key: shop, operator: Exists}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 50, podAffinityTerm: {topologyKey: kubernetes.io/hostname}}
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
  schedulerName: volcano
  defaults:
    nodeSelector: {disk: ssd}
    priorityClassName: standard
    runtimeClassName: gvisor
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: topology.kubernetes.io/region}
  rules:
  - name: gpu
    include:
    - requests: nvidia.com/gpu
    - image: .*/cuda:.*
    nodeSelector: {pool: gpu}
    tolerations:
    - {key: gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
    priorityClassName: high
    remove:
      nodeLabels: [disk]
      tolerations: ["*"]
      topologySpreadConstraints: ["*"]
      fields: [podAntiAffinity, priorityClassName]
