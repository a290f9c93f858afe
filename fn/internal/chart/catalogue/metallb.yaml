- chart: metallb
  version: "0.16.1"
  defaults:
    frrk8s: {enabled: true}
    frr-k8s: {frrk8s: {tolerateMaster: true}}
    speaker: {enabled: true, memberlist: {enabled: true}, tolerateMaster: true}
    controller: {enabled: true}
  pods:
  - component: frr-k8s
    kind: DaemonSet
    files: [charts/frr-k8s/templates/controller.yaml]
    when: [frrk8s.enabled]
    fields:
      nodeSelector: {from: [frr-k8s.frrk8s.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [frr-k8s.frrk8s.tolerations], fixed: [{key: node-role.kubernetes.io/master, effect: NoSchedule, operator: Exists}, {key: node-role.kubernetes.io/control-plane, effect: NoSchedule, operator: Exists}]}
      affinity: {from: [frr-k8s.frrk8s.affinity]}
      priorityClassName: {from: [frr-k8s.frrk8s.priorityClassName]}
      runtimeClassName: {from: [frr-k8s.frrk8s.runtimeClassName]}
    cases:
    - when: ["!frr-k8s.frrk8s.tolerateMaster"]
      fields:
        tolerations: {from: [frr-k8s.frrk8s.tolerations]}
  - component: speaker
    kind: DaemonSet
    files: [templates/speaker.yaml]
    when: [speaker.enabled]
    fields:
      nodeSelector: {from: [speaker.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [speaker.tolerations], fixed: [{key: node-role.kubernetes.io/master, effect: NoSchedule, operator: Exists}, {key: node-role.kubernetes.io/control-plane, effect: NoSchedule, operator: Exists}]}
      affinity: {from: [speaker.affinity]}
      priorityClassName: {from: [speaker.priorityClassName]}
      runtimeClassName: {from: [speaker.runtimeClassName]}
    cases:
    - when: ["!speaker.memberlist.enabled"]
      fields:
        nodeSelector: {fixed: {kubernetes.io/os: linux}}
    - when: ["!speaker.tolerateMaster"]
      fields:
        tolerations: {from: [speaker.tolerations]}
  - component: frr-k8s-statuscleaner
    kind: Deployment
    files: [charts/frr-k8s/templates/status-cleaner.yaml]
    when: [frrk8s.enabled]
    fields:
      tolerations: {from: [frr-k8s.frrk8s.tolerations], fixed: [{key: node-role.kubernetes.io/master, effect: NoSchedule, operator: Exists}, {key: node-role.kubernetes.io/control-plane, effect: NoSchedule, operator: Exists}]}
      affinity: {from: [frr-k8s.frrk8s.affinity]}
      priorityClassName: {from: [frr-k8s.frrk8s.priorityClassName]}
      runtimeClassName: {from: [frr-k8s.frrk8s.runtimeClassName]}
    cases:
    - when: ["!frr-k8s.frrk8s.tolerateMaster"]
      fields:
        tolerations: {from: [frr-k8s.frrk8s.tolerations]}
  - component: controller
    kind: Deployment
    files: [templates/controller.yaml]
    when: [controller.enabled]
    fields:
      nodeSelector: {from: [controller.nodeSelector], fixed: {kubernetes.io/os: linux}}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      priorityClassName: {from: [controller.priorityClassName]}
      runtimeClassName: {from: [controller.runtimeClassName]}
