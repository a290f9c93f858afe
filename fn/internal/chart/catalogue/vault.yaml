- chart: vault
  version: "0.34.1"
  defaults:
    injector: {enabled: "-", affinity: "podAntiAffinity:\n  requiredDuringSchedulingIgnoredDuringExecution:\n    - labelSelector:\n        matchLabels:\n          app.kubernetes.io/name: {{ template \"vault.name\" . }}-agent-injector\n          app.kubernetes.io/instance: \"{{ .Release.Name }}\"\n          component: webhook\n      topologyKey: kubernetes.io/hostname\n"}
    global: {enabled: true}
    server: {enabled: "-", standalone: {enabled: "-"}, affinity: "podAntiAffinity:\n  requiredDuringSchedulingIgnoredDuringExecution:\n    - labelSelector:\n        matchLabels:\n          app.kubernetes.io/name: {{ template \"vault.name\" . }}\n          app.kubernetes.io/instance: \"{{ .Release.Name }}\"\n          component: server\n      topologyKey: kubernetes.io/hostname\n"}
  pods:
  - component: agent-injector
    kind: Deployment
    files: [templates/injector-deployment.yaml]
    when: [injector.enabled, global.enabled]
    fields:
      nodeSelector: {from: [injector.nodeSelector]}
      tolerations: {from: [injector.tolerations]}
      affinity: {from: [injector.affinity]}
      topologySpreadConstraints: {from: [injector.topologySpreadConstraints]}
      priorityClassName: {from: [injector.priorityClassName]}
  - component: vault
    kind: StatefulSet
    files: [templates/server-statefulset.yaml]
    when: [server.enabled, server.standalone.enabled, global.enabled]
    fields:
      nodeSelector: {from: [server.nodeSelector]}
      tolerations: {from: [server.tolerations]}
      affinity: {from: [server.affinity]}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName]}
    cases:
    - when: [server.dev.enabled]
      fields:
        nodeSelector: {}
        tolerations: {}
        affinity: {}
        topologySpreadConstraints: {}
  - component: agent-injector
    kind: Deployment
    files: [templates/injector-deployment.yaml]
    when: ["injector.enabled=true"]
    fields:
      nodeSelector: {from: [injector.nodeSelector]}
      tolerations: {from: [injector.tolerations]}
      affinity: {from: [injector.affinity]}
      topologySpreadConstraints: {from: [injector.topologySpreadConstraints]}
      priorityClassName: {from: [injector.priorityClassName]}
  - component: vault
    kind: StatefulSet
    files: [templates/server-statefulset.yaml]
    when: [server.enabled]
    fields:
      priorityClassName: {from: [server.priorityClassName]}
    cases:
    - when: ["!server.dev.enabled"]
      fields:
        nodeSelector: {from: [server.nodeSelector]}
        tolerations: {from: [server.tolerations]}
        affinity: {from: [server.affinity]}
        topologySpreadConstraints: {from: [server.topologySpreadConstraints]}
  - component: csi-provider
    kind: DaemonSet
    files: [templates/csi-daemonset.yaml]
    when: [csi.enabled]
    fields:
      nodeSelector: {from: [csi.pod.nodeSelector]}
      tolerations: {from: [csi.pod.tolerations]}
      affinity: {from: [csi.pod.affinity]}
      priorityClassName: {from: [csi.priorityClassName]}
