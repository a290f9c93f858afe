- chart: cilium
  version: "1.17.18"
  before: "1.18.0"
  defaults:
    agent: true
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{operator: Exists}]
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}}
    l7Proxy: true
    envoy: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}, podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}, podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium-envoy}}, topologyKey: kubernetes.io/hostname}]}}}
    operator: {enabled: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {io.cilium/app: operator}}, topologyKey: kubernetes.io/hostname}]}}}
    preflight: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}}, validateCNPs: true}
    authentication: {mutual: {spire: {install: {enabled: true, agent: {tolerations: [{effect: NoSchedule, key: node.kubernetes.io/not-ready}, {effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: "true"}, {key: CriticalAddonsOnly, operator: Exists}]}}}}}
    hubble: {relay: {nodeSelector: {kubernetes.io/os: linux}, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}}}, ui: {nodeSelector: {kubernetes.io/os: linux}}, enabled: true, tls: {enabled: true, auto: {enabled: true, method: helm, schedule: "0 0 1 */4 *"}}}
    nodeinit: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    clustermesh: {apiserver: {nodeSelector: {kubernetes.io/os: linux}, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchLabels: {k8s-app: clustermesh-apiserver}}, topologyKey: kubernetes.io/hostname}, weight: 100}]}}, tls: {auto: {enabled: true, method: helm}}}}
  pods:
  - component: cilium
    kind: DaemonSet
    files: [templates/cilium-agent/daemonset.yaml]
    when: [agent, "!preflight.enabled"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName], implied: system-node-critical}
  - component: envoy
    kind: DaemonSet
    files: [templates/cilium-envoy/daemonset.yaml]
    when: ["envoy.enabled!=false", "!preflight.enabled", l7Proxy]
    fields:
      nodeSelector: {from: [envoy.nodeSelector]}
      tolerations: {from: [envoy.tolerations]}
      affinity: {from: [envoy.affinity]}
      priorityClassName: {from: [envoy.priorityClassName], implied: system-node-critical}
  - component: operator
    kind: Deployment
    files: [templates/cilium-operator/deployment.yaml]
    when: [operator.enabled]
    fields:
      nodeSelector: {from: [operator.nodeSelector]}
      tolerations: {from: [operator.tolerations]}
      affinity: {from: [operator.affinity]}
      topologySpreadConstraints: {from: [operator.topologySpreadConstraints]}
      priorityClassName: {from: [operator.priorityClassName], implied: system-cluster-critical}
  - component: pre-flight-check
    kind: DaemonSet
    files: [templates/cilium-preflight/daemonset.yaml]
    when: [preflight.enabled]
    fields:
      nodeSelector: {from: [preflight.nodeSelector]}
      tolerations: {from: [preflight.tolerations]}
      affinity: {from: [preflight.affinity]}
      priorityClassName: {from: [preflight.priorityClassName], implied: system-node-critical}
  - component: pre-flight-check-deployment
    kind: Deployment
    files: [templates/cilium-preflight/deployment.yaml]
    when: [preflight.enabled, preflight.validateCNPs]
    fields:
      nodeSelector: {from: [preflight.nodeSelector]}
      tolerations: {from: [preflight.tolerations]}
      affinity: {from: [preflight.affinity]}
      priorityClassName: {from: [preflight.priorityClassName], implied: system-cluster-critical}
  - component: spire-agent
    kind: DaemonSet
    files: [templates/spire/agent/daemonset.yaml]
    when: [authentication.mutual.spire.enabled, authentication.mutual.spire.install.enabled]
    fields:
      nodeSelector: {from: [authentication.mutual.spire.install.agent.nodeSelector]}
      tolerations: {from: [authentication.mutual.spire.install.agent.tolerations], fixed: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]}
      affinity: {from: [authentication.mutual.spire.install.agent.affinity]}
      priorityClassName: {from: [authentication.mutual.spire.install.agent.priorityClassName], implied: system-node-critical}
  - component: spire-server
    kind: StatefulSet
    files: [templates/spire/server/statefulset.yaml]
    when: [authentication.mutual.spire.enabled, authentication.mutual.spire.install.enabled]
    fields:
      nodeSelector: {from: [authentication.mutual.spire.install.server.nodeSelector]}
      tolerations: {from: [authentication.mutual.spire.install.server.tolerations]}
      affinity: {from: [authentication.mutual.spire.install.server.affinity]}
      priorityClassName: {from: [authentication.mutual.spire.install.server.priorityClassName], implied: system-node-critical}
  - component: hubble-relay
    kind: Deployment
    files: [templates/hubble-relay/deployment.yaml]
    when: [hubble.relay.enabled]
    fields:
      nodeSelector: {from: [hubble.relay.nodeSelector]}
      tolerations: {from: [hubble.relay.tolerations]}
      affinity: {from: [hubble.relay.affinity]}
      topologySpreadConstraints: {from: [hubble.relay.topologySpreadConstraints]}
      priorityClassName: {from: [hubble.relay.priorityClassName]}
  - component: node-init
    kind: DaemonSet
    files: [templates/cilium-nodeinit/daemonset.yaml]
    when: [nodeinit.enabled]
    fields:
      nodeSelector: {from: [nodeinit.nodeSelector]}
      tolerations: {from: [nodeinit.tolerations]}
      affinity: {from: [nodeinit.affinity]}
      priorityClassName: {from: [nodeinit.priorityClassName], implied: system-node-critical}
  - component: clustermesh-apiserver
    kind: Deployment
    files: [templates/clustermesh-apiserver/deployment.yaml]
    when: [externalWorkloads.enabled]
    fields:
      nodeSelector: {from: [clustermesh.apiserver.nodeSelector]}
      tolerations: {from: [clustermesh.apiserver.tolerations]}
      affinity: {from: [clustermesh.apiserver.affinity]}
      topologySpreadConstraints: {from: [clustermesh.apiserver.topologySpreadConstraints]}
      priorityClassName: {from: [clustermesh.apiserver.priorityClassName], implied: system-cluster-critical}
  - component: clustermesh-apiserver
    kind: Deployment
    files: [templates/clustermesh-apiserver/deployment.yaml]
    when: [clustermesh.useAPIServer]
    fields:
      nodeSelector: {from: [clustermesh.apiserver.nodeSelector]}
      tolerations: {from: [clustermesh.apiserver.tolerations]}
      affinity: {from: [clustermesh.apiserver.affinity]}
      topologySpreadConstraints: {from: [clustermesh.apiserver.topologySpreadConstraints]}
      priorityClassName: {from: [clustermesh.apiserver.priorityClassName], implied: system-cluster-critical}
  - component: hubble-ui
    kind: Deployment
    files: [templates/hubble-ui/deployment.yaml]
    when: [hubble.ui.enabled]
    fields:
      nodeSelector: {from: [hubble.ui.nodeSelector]}
      tolerations: {from: [hubble.ui.tolerations]}
      affinity: {from: [hubble.ui.affinity]}
      topologySpreadConstraints: {from: [hubble.ui.topologySpreadConstraints]}
      priorityClassName: {from: [hubble.ui.priorityClassName]}
  - component: hubble-generate-certs
    kind: CronJob
    files: [templates/hubble/tls-cronjob/cronjob.yaml]
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob", hubble.tls.auto.schedule]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: hubble-generate-certs-job
    kind: Job
    files: [templates/hubble/tls-cronjob/job.yaml]
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob"]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: clustermesh-apiserver-generate-certs
    kind: Job
    files: [templates/clustermesh-apiserver/tls-cronjob/job.yaml]
    when: [externalWorkloads.enabled, clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob"]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: clustermesh-apiserver-generate-certs
    kind: Job
    files: [templates/clustermesh-apiserver/tls-cronjob/job.yaml]
    when: [clustermesh.useAPIServer, clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob"]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: clustermesh-apiserver-tls-cronjob-cronjob
    kind: CronJob
    files: [templates/clustermesh-apiserver/tls-cronjob/cronjob.yaml]
    when: [externalWorkloads.enabled, clustermesh.useAPIServer, clustermesh.apiserver.tls.auto.schedule]
- chart: cilium
  version: "1.20.0"
  since: "1.18.0"
  defaults:
    agent: true
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{operator: Exists}]
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}}
    l7Proxy: true
    envoy: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}, podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}, podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium-envoy}}, topologyKey: kubernetes.io/hostname}]}}}
    operator: {enabled: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}, {key: node-role.kubernetes.io/master, operator: Exists}, {key: node.kubernetes.io/not-ready, operator: Exists}, {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {io.cilium/app: operator}}, topologyKey: kubernetes.io/hostname}]}}}
    agentNotReadyTaintKey: node.cilium.io/agent-not-ready
    preflight: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}}, validateCNPs: true}
    authentication: {mutual: {spire: {install: {enabled: true, agent: {tolerations: [{effect: NoSchedule, key: node.kubernetes.io/not-ready}, {effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: "true"}, {key: CriticalAddonsOnly, operator: Exists}]}}}}}
    hubble: {relay: {nodeSelector: {kubernetes.io/os: linux}, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {k8s-app: cilium}}, topologyKey: kubernetes.io/hostname}]}}}, ui: {nodeSelector: {kubernetes.io/os: linux}}, enabled: true, tls: {enabled: true, auto: {enabled: true, method: helm, schedule: "0 0 1 */4 *"}}}
    nodeinit: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
    clustermesh: {apiserver: {nodeSelector: {kubernetes.io/os: linux}, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchLabels: {k8s-app: clustermesh-apiserver}}, topologyKey: kubernetes.io/hostname}, weight: 100}]}}, tls: {auto: {enabled: true, method: helm, schedule: "0 0 1 */4 *"}}}}
    encryption: {type: ipsec, ztunnel: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}, {key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}]}}
  pods:
  - component: cilium
    kind: DaemonSet
    files: [templates/cilium-agent/daemonset.yaml]
    when: [agent, "!preflight.enabled"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName], implied: system-node-critical}
  - component: envoy
    kind: DaemonSet
    files: [templates/cilium-envoy/daemonset.yaml]
    when: ["envoy.enabled!=false", "!preflight.enabled", l7Proxy]
    fields:
      nodeSelector: {from: [envoy.nodeSelector]}
      tolerations: {from: [envoy.tolerations]}
      affinity: {from: [envoy.affinity]}
      priorityClassName: {from: [envoy.priorityClassName], implied: system-node-critical}
  - component: operator
    kind: Deployment
    files: [templates/cilium-operator/deployment.yaml]
    when: [operator.enabled]
    fields:
      nodeSelector: {from: [operator.nodeSelector]}
      tolerations: {from: [operator.tolerations], fixed: [{key: node.cilium.io/agent-not-ready, operator: Exists}]}
      affinity: {from: [operator.affinity]}
      topologySpreadConstraints: {from: [operator.topologySpreadConstraints]}
      priorityClassName: {from: [operator.priorityClassName], implied: system-cluster-critical}
    cases:
    - when: ["!agentNotReadyTaintKey"]
      fields:
        tolerations: {from: [operator.tolerations], fixed: [{key: null, operator: Exists}]}
  - component: pre-flight-check
    kind: DaemonSet
    files: [templates/cilium-preflight/daemonset.yaml]
    when: [preflight.enabled]
    fields:
      nodeSelector: {from: [preflight.nodeSelector]}
      tolerations: {from: [preflight.tolerations]}
      affinity: {from: [preflight.affinity]}
      priorityClassName: {from: [preflight.priorityClassName], implied: system-node-critical}
  - component: pre-flight-check-deployment
    kind: Deployment
    files: [templates/cilium-preflight/deployment.yaml]
    when: [preflight.enabled, preflight.validateCNPs]
    fields:
      nodeSelector: {from: [preflight.nodeSelector]}
      tolerations: {from: [preflight.tolerations]}
      affinity: {from: [preflight.affinity]}
      priorityClassName: {from: [preflight.priorityClassName], implied: system-cluster-critical}
  - component: spire-agent
    kind: DaemonSet
    files: [templates/spire/agent/daemonset.yaml]
    when: [authentication.mutual.spire.enabled, authentication.mutual.spire.install.enabled]
    fields:
      nodeSelector: {from: [authentication.mutual.spire.install.agent.nodeSelector]}
      tolerations: {from: [authentication.mutual.spire.install.agent.tolerations], fixed: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]}
      affinity: {from: [authentication.mutual.spire.install.agent.affinity]}
      priorityClassName: {from: [authentication.mutual.spire.install.agent.priorityClassName], implied: system-node-critical}
  - component: spire-server
    kind: StatefulSet
    files: [templates/spire/server/statefulset.yaml]
    when: [authentication.mutual.spire.enabled, authentication.mutual.spire.install.enabled]
    fields:
      nodeSelector: {from: [authentication.mutual.spire.install.server.nodeSelector]}
      tolerations: {from: [authentication.mutual.spire.install.server.tolerations]}
      affinity: {from: [authentication.mutual.spire.install.server.affinity]}
      priorityClassName: {from: [authentication.mutual.spire.install.server.priorityClassName], implied: system-node-critical}
  - component: coredns-mcsapi-autoconfig
    kind: Job
    files: [templates/clustermesh-coredns-mcsapi/job.yaml]
    when: [clustermesh.mcsapi.enabled, clustermesh.mcsapi.corednsAutoConfigure.enabled]
    fields:
      nodeSelector: {from: [clustermesh.mcsapi.corednsAutoConfigure.nodeSelector]}
      tolerations: {from: [clustermesh.mcsapi.corednsAutoConfigure.tolerations]}
      affinity: {from: [clustermesh.mcsapi.corednsAutoConfigure.affinity]}
      priorityClassName: {from: [clustermesh.mcsapi.corednsAutoConfigure.priorityClassName]}
  - component: hubble-relay
    kind: Deployment
    files: [templates/hubble-relay/deployment.yaml]
    when: [hubble.relay.enabled]
    fields:
      nodeSelector: {from: [hubble.relay.nodeSelector]}
      tolerations: {from: [hubble.relay.tolerations]}
      affinity: {from: [hubble.relay.affinity]}
      topologySpreadConstraints: {from: [hubble.relay.topologySpreadConstraints]}
      priorityClassName: {from: [hubble.relay.priorityClassName]}
  - component: node-init
    kind: DaemonSet
    files: [templates/cilium-nodeinit/daemonset.yaml]
    when: [nodeinit.enabled]
    fields:
      nodeSelector: {from: [nodeinit.nodeSelector]}
      tolerations: {from: [nodeinit.tolerations]}
      affinity: {from: [nodeinit.affinity]}
      priorityClassName: {from: [nodeinit.priorityClassName], implied: system-node-critical}
  - component: clustermesh-apiserver
    kind: Deployment
    files: [templates/clustermesh-apiserver/deployment.yaml]
    when: [clustermesh.useAPIServer]
    fields:
      nodeSelector: {from: [clustermesh.apiserver.nodeSelector]}
      tolerations: {from: [clustermesh.apiserver.tolerations]}
      affinity: {from: [clustermesh.apiserver.affinity]}
      topologySpreadConstraints: {from: [clustermesh.apiserver.topologySpreadConstraints]}
      priorityClassName: {from: [clustermesh.apiserver.priorityClassName], implied: system-cluster-critical}
  - component: hubble-ui
    kind: Deployment
    files: [templates/hubble-ui/deployment.yaml]
    when: [hubble.ui.enabled]
    fields:
      nodeSelector: {from: [hubble.ui.nodeSelector]}
      tolerations: {from: [hubble.ui.tolerations]}
      affinity: {from: [hubble.ui.affinity]}
      topologySpreadConstraints: {from: [hubble.ui.topologySpreadConstraints]}
      priorityClassName: {from: [hubble.ui.priorityClassName]}
  - component: hubble-generate-certs
    kind: Job
    files: [templates/hubble/tls-cronjob/job.yaml]
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob"]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: hubble-generate-certs-cronjob
    kind: CronJob
    files: [templates/hubble/tls-cronjob/cronjob.yaml]
    when: [hubble.enabled, hubble.tls.enabled, hubble.tls.auto.enabled, "hubble.tls.auto.method=cronJob", hubble.tls.auto.schedule]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: ztunnel-cilium
    kind: DaemonSet
    files: [templates/ztunnel/daemonset.yaml]
    when: [encryption.enabled, "encryption.type=ztunnel"]
    fields:
      nodeSelector: {from: [encryption.ztunnel.nodeSelector]}
      tolerations: {from: [encryption.ztunnel.tolerations]}
      affinity: {from: [encryption.ztunnel.affinity]}
      priorityClassName: {from: [encryption.ztunnel.priorityClassName], implied: system-node-critical}
  - component: clustermesh-apiserver-generate-certs
    kind: Job
    files: [templates/clustermesh-apiserver/tls-cronjob/job.yaml]
    when: [clustermesh.useAPIServer, clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob"]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: clustermesh-apiserver-generate-certs-cronjob
    kind: CronJob
    files: [templates/clustermesh-apiserver/tls-cronjob/cronjob.yaml]
    when: [clustermesh.useAPIServer, clustermesh.apiserver.tls.auto.enabled, "clustermesh.apiserver.tls.auto.method=cronJob", clustermesh.apiserver.tls.auto.schedule]
    fields:
      nodeSelector: {from: [certgen.nodeSelector]}
      tolerations: {from: [certgen.tolerations]}
      affinity: {from: [certgen.affinity]}
      priorityClassName: {from: [certgen.priorityClassName]}
  - component: standalone-dns-proxy-daemonset
    kind: DaemonSet
    files: [templates/standalone-dns-proxy/daemonset.yaml]
    when: [standaloneDnsProxy.enabled]
