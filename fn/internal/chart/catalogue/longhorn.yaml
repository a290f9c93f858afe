- chart: longhorn
  version: "1.12.1"
  defaults:
    longhornManager: {priorityClass: longhorn-critical}
    longhornDriver: {priorityClass: longhorn-critical}
    longhornUI: {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app, operator: In, values: [longhorn-ui]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}}, priorityClass: longhorn-critical}
    preUpgradeChecker: {jobEnabled: true, upgradeVersionCheck: true}
  pods:
  - component: manager
    kind: DaemonSet
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
      priorityClassName: {fixed: longhorn-critical}
    cases:
    - when: ["!longhornManager.priorityClass"]
      fields:
        priorityClassName: {}
    - when: ["longhornManager.priorityClass=release-name"]
      fields:
        priorityClassName: {fixed: release-name}
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: driver-deployer
    kind: Deployment
    fields:
      nodeSelector: {from: [longhornDriver.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornDriver.tolerations, global.tolerations]}
      priorityClassName: {fixed: longhorn-critical}
    cases:
    - when: ["!longhornDriver.priorityClass"]
      fields:
        priorityClassName: {}
    - when: ["longhornDriver.priorityClass=release-name"]
      fields:
        priorityClassName: {fixed: release-name}
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornDriver.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornDriver.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: ui
    kind: Deployment
    fields:
      nodeSelector: {from: [longhornUI.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornUI.tolerations, global.tolerations]}
      affinity: {from: [longhornUI.affinity]}
      priorityClassName: {fixed: longhorn-critical}
    cases:
    - when: ["!longhornUI.priorityClass"]
      fields:
        priorityClassName: {}
    - when: ["longhornUI.priorityClass=release-name"]
      fields:
        priorityClassName: {fixed: release-name}
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornUI.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornUI.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: post-upgrade
    kind: Job
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
      priorityClassName: {fixed: longhorn-critical}
    cases:
    - when: ["!longhornManager.priorityClass"]
      fields:
        priorityClassName: {}
    - when: ["longhornManager.priorityClass=release-name"]
      fields:
        priorityClassName: {fixed: release-name}
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: pre-upgrade
    kind: Job
    when: [preUpgradeChecker.jobEnabled, preUpgradeChecker.upgradeVersionCheck]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: uninstall
    kind: Job
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
      priorityClassName: {fixed: longhorn-critical}
    cases:
    - when: ["!longhornManager.priorityClass"]
      fields:
        priorityClassName: {}
    - when: ["longhornManager.priorityClass=release-name"]
      fields:
        priorityClassName: {fixed: release-name}
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
