- chart: istiod
  version: "1.23.6"
  since: "1.10.0"
  before: "1.24.0"
  pods:
  - component: istiod
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [pilot.nodeSelector, defaults.pilot.nodeSelector], merge: true}
      tolerations: {from: [pilot.tolerations, defaults.pilot.tolerations], fixed: [{key: cni.istio.io/not-ready, operator: Exists}]}
      affinity: {from: [pilot.affinity, defaults.pilot.affinity]}
      topologySpreadConstraints: {from: [pilot.topologySpreadConstraints, defaults.pilot.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName]}
- chart: istiod
  version: "1.30.3"
  pods:
  - component: istiod
    kind: Deployment
    files: [templates/deployment.yaml]
    when: ["!istiodRemote.enabled"]
    fields:
      nodeSelector: {from: [pilot.nodeSelector, nodeSelector, "_internal_defaults_do_not_set.nodeSelector"], merge: true}
      tolerations: {from: [pilot.tolerations, tolerations, "_internal_defaults_do_not_set.tolerations"], fixed: [{key: cni.istio.io/not-ready, operator: Exists}]}
      affinity: {from: [pilot.affinity, affinity, "_internal_defaults_do_not_set.affinity"]}
      topologySpreadConstraints: {from: [pilot.topologySpreadConstraints, topologySpreadConstraints, "_internal_defaults_do_not_set.topologySpreadConstraints"]}
      priorityClassName: {from: [global.priorityClassName]}
