- chart: victoria-logs-single
  version: "0.13.9"
  defaults:
    server: {enabled: true, mode: statefulSet}
    vector: {role: Agent}
  pods:
  - component: server
    kind: StatefulSet
    files: [templates/server.yaml]
    when: [server.enabled, "server.mode!=Deployment|DaemonSet|StatefulSet"]
    fields:
      nodeSelector: {from: [server.nodeSelector]}
      tolerations: {from: [server.tolerations]}
      affinity: {from: [server.affinity]}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName]}
      schedulerName: {from: [server.schedulerName]}
      runtimeClassName: {from: [server.runtimeClassName]}
  - component: vector
    kind: DaemonSet
    files: [charts/vector/templates/daemonset.yaml, charts/vector/templates/deployment.yaml, charts/vector/templates/statefulset.yaml]
    when: [vector.enabled]
    fields:
      nodeSelector: {from: [vector.nodeSelector]}
      tolerations: {from: [vector.tolerations]}
      affinity: {from: [vector.affinity]}
      topologySpreadConstraints: {from: [vector.topologySpreadConstraints]}
      priorityClassName: {from: [vector.podPriorityClassName]}
    cases:
    - when: ["vector.role=Stateless-Aggregator"]
      kind: Deployment
    - when: ["vector.role=Aggregator"]
      kind: StatefulSet
  - component: vector-haproxy
    kind: Deployment
    files: [charts/vector/templates/haproxy/deployment.yaml]
    when: [vector.enabled, vector.haproxy.enabled]
    fields:
      nodeSelector: {from: [vector.haproxy.nodeSelector]}
      tolerations: {from: [vector.haproxy.tolerations]}
      affinity: {from: [vector.haproxy.affinity]}
      priorityClassName: {from: [vector.haproxy.podPriorityClassName]}
