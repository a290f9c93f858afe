- chart: app-template
  version: "3.7.3"
  since: "2.0.0"
  before: "4.0.0"
  pods:
  - kind: Deployment
    files: [templates/common.yaml]
    each: controllers
    when: ["controllers.*.enabled!=false"]
    fields:
      nodeSelector: {from: ["controllers.*.pod.nodeSelector", defaultPodOptions.nodeSelector]}
      tolerations: {from: ["controllers.*.pod.tolerations", defaultPodOptions.tolerations]}
      affinity: {from: ["controllers.*.pod.affinity", defaultPodOptions.affinity]}
      topologySpreadConstraints: {from: ["controllers.*.pod.topologySpreadConstraints", defaultPodOptions.topologySpreadConstraints]}
      priorityClassName: {from: ["controllers.*.pod.priorityClassName", defaultPodOptions.priorityClassName]}
      schedulerName: {from: ["controllers.*.pod.schedulerName", defaultPodOptions.schedulerName]}
      runtimeClassName: {from: ["controllers.*.pod.runtimeClassName", defaultPodOptions.runtimeClassName]}
    cases:
    - when: ["controllers.*.type=cronjob"]
      kind: CronJob
    - when: ["controllers.*.type=daemonset"]
      kind: DaemonSet
    - when: ["controllers.*.type=statefulset"]
      kind: StatefulSet
    - when: ["controllers.*.type=job"]
      kind: Job
- chart: app-template
  version: "4.1.1"
  since: "4.0.0"
  pods:
  - kind: Deployment
    files: [templates/common.yaml]
    each: controllers
    when: ["controllers.*.enabled!=false"]
    fields:
      nodeSelector: {from: ["controllers.*.pod.nodeSelector", defaultPodOptions.nodeSelector], emptyWins: true}
      tolerations: {from: ["controllers.*.pod.tolerations", defaultPodOptions.tolerations]}
      affinity: {from: ["controllers.*.pod.affinity", defaultPodOptions.affinity], emptyWins: true}
      topologySpreadConstraints: {from: ["controllers.*.pod.topologySpreadConstraints", defaultPodOptions.topologySpreadConstraints]}
      priorityClassName: {from: ["controllers.*.pod.priorityClassName", defaultPodOptions.priorityClassName]}
      schedulerName: {from: ["controllers.*.pod.schedulerName", defaultPodOptions.schedulerName]}
      runtimeClassName: {from: ["controllers.*.pod.runtimeClassName", defaultPodOptions.runtimeClassName]}
    cases:
    - when: ["controllers.*.type=cronjob"]
      kind: CronJob
    - when: ["controllers.*.type=daemonset"]
      kind: DaemonSet
    - when: ["controllers.*.type=statefulset"]
      kind: StatefulSet
    - when: ["controllers.*.type=job"]
      kind: Job
    - when: ["defaultPodOptionsStrategy=merge"]
      fields:
        nodeSelector: {from: ["controllers.*.pod.nodeSelector", defaultPodOptions.nodeSelector], merge: true}
        affinity: {from: ["controllers.*.pod.affinity", defaultPodOptions.affinity]}
