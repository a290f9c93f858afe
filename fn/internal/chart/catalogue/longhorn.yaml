- chart: longhorn
  version: "1.6.2"
  before: "1.6.3"
  defaults:
    longhornManager: {priorityClass: longhorn-critical}
    global: {cattle: {windowsCluster: {tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}}}
    longhornDriver: {priorityClass: longhorn-critical}
    longhornUI: {priorityClass: longhorn-critical}
    preUpgradeChecker: {jobEnabled: true, upgradeVersionCheck: true}
  pods:
  - component: manager
    kind: DaemonSet
    files: [templates/daemonset-sa.yaml]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations]}
      priorityClassName: {from: [longhornManager.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.cattle.windowsCluster.tolerations], merge: true}
  - component: driver-deployer
    kind: Deployment
    files: [templates/deployment-driver.yaml]
    fields:
      nodeSelector: {from: [longhornDriver.nodeSelector]}
      tolerations: {from: [longhornDriver.tolerations]}
      priorityClassName: {from: [longhornDriver.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornDriver.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornDriver.tolerations, global.cattle.windowsCluster.tolerations], merge: true}
  - component: ui
    kind: Deployment
    files: [templates/deployment-ui.yaml]
    fields:
      nodeSelector: {from: [longhornUI.nodeSelector]}
      tolerations: {from: [longhornUI.tolerations]}
      affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {labelSelector: {matchExpressions: [{key: app, operator: In, values: [longhorn-ui]}]}, topologyKey: kubernetes.io/hostname}}]}}}
      priorityClassName: {from: [longhornUI.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornUI.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornUI.tolerations, global.cattle.windowsCluster.tolerations], merge: true}
  - component: post-upgrade
    kind: Job
    files: [templates/postupgrade-job.yaml]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations]}
      priorityClassName: {from: [longhornManager.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.cattle.windowsCluster.tolerations], merge: true}
  - component: pre-upgrade
    kind: Job
    files: [templates/preupgrade-job.yaml]
    when: [preUpgradeChecker.jobEnabled, preUpgradeChecker.upgradeVersionCheck]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.cattle.windowsCluster.tolerations], merge: true}
  - component: uninstall
    kind: Job
    files: [templates/uninstall-job.yaml]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations]}
      priorityClassName: {from: [longhornManager.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.cattle.windowsCluster.tolerations], merge: true}
- chart: longhorn
  version: "1.12.1"
  since: "1.6.3"
  defaults:
    longhornManager: {priorityClass: longhorn-critical}
    longhornDriver: {priorityClass: longhorn-critical}
    longhornUI: {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {labelSelector: {matchExpressions: [{key: app, operator: In, values: [longhorn-ui]}]}, topologyKey: kubernetes.io/hostname}, weight: 1}]}}, priorityClass: longhorn-critical}
    preUpgradeChecker: {jobEnabled: true, upgradeVersionCheck: true}
  pods:
  - component: manager
    kind: DaemonSet
    files: [templates/daemonset-sa.yaml]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
      priorityClassName: {from: [longhornManager.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: driver-deployer
    kind: Deployment
    files: [templates/deployment-driver.yaml]
    fields:
      nodeSelector: {from: [longhornDriver.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornDriver.tolerations, global.tolerations]}
      priorityClassName: {from: [longhornDriver.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornDriver.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornDriver.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: ui
    kind: Deployment
    files: [templates/deployment-ui.yaml]
    fields:
      nodeSelector: {from: [longhornUI.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornUI.tolerations, global.tolerations]}
      affinity: {from: [longhornUI.affinity]}
      priorityClassName: {from: [longhornUI.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornUI.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornUI.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: post-upgrade
    kind: Job
    files: [templates/postupgrade-job.yaml]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
      priorityClassName: {from: [longhornManager.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
  - component: pre-upgrade
    kind: Job
    files: [templates/preupgrade-job.yaml]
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
    files: [templates/uninstall-job.yaml]
    fields:
      nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector]}
      tolerations: {from: [longhornManager.tolerations, global.tolerations]}
      priorityClassName: {from: [longhornManager.priorityClass]}
    cases:
    - when: [global.cattle.windowsCluster.enabled]
      fields:
        nodeSelector: {from: [longhornManager.nodeSelector, global.nodeSelector], fixed: {kubernetes.io/os: linux}}
        tolerations: {from: [longhornManager.tolerations, global.tolerations], fixed: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
