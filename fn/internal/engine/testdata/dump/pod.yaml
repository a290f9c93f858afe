# A Deployment's pod with what a cluster adds to it. The words in capitals stand for numbers, and each secret has "hunter".
apiVersion: v1
kind: Pod
metadata:
  name: app-OWNER-6d4b7c9f8-REPLICA
  generateName: app-OWNER-6d4b7c9f8-
  namespace: shop
  uid: 5e1f7a20-3c44-4b8e-a6d2-REPLICA
  resourceVersion: "48213390"
  creationTimestamp: "2026-01-02T09:00:00Z"
  annotations:
    cni.example.com/container-id: c-REPLICA
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"Pod","spec":{"containers":[{"env":[{"name":"KEY","value":"hunter1"}]}],"nodeSelector":{"nodename":"hunter2"}}}
  labels:
    app.kubernetes.io/instance: app-OWNER
    app.kubernetes.io/name: app
    app.kubernetes.io/version: 1.0.0
    pod-template-hash: 6d4b7c9f8
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: app-OWNER-6d4b7c9f8, uid: 91c2d3e4-f5a6-4b7c-8d9e-OWNER, controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: example.com/team/app:1.0.0
    imagePullPolicy: IfNotPresent
    args: [--token=hunter3, "--node-selector=nodename=hunter4"]
    env:
    - {name: DATABASE_URL, value: "postgres://app:hunter5@db/shop"}
    - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
    ports: [{name: http, containerPort: 8080, protocol: TCP}]
    readinessProbe: {httpGet: {path: /ready, port: http, scheme: HTTP}, failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
    resources: &resources {limits: {memory: 256Mi}, requests: {cpu: 10m, memory: 128Mi}}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts: &mounts [{name: kube-api-access-REPLICA, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}]
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-NODE
  nodeSelector: {kubernetes.io/os: linux}
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-REPLICA
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
      - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
status:
  phase: Running
  conditions:
  - {type: PodReadyToStartContainers, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-02T09:00:05Z", observedGeneration: 1}
  - {type: Initialized, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-02T09:00:05Z", observedGeneration: 1}
  - {type: Ready, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-02T09:00:05Z", observedGeneration: 1}
  - {type: ContainersReady, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-02T09:00:05Z", observedGeneration: 1}
  - {type: PodScheduled, status: "True", lastProbeTime: null, lastTransitionTime: "2026-01-02T09:00:05Z", observedGeneration: 1}
  containerStatuses:
  - name: app
    containerID: containerd://9a8b7c6d5e4f30211f2e3d4c5b6a79889a8b7c6d5e4f30211f2e3d4c5b6a7988
    image: example.com/team/app:1.0.0
    imageID: example.com/team/app@sha256:6f1ed002ab5595859014ebf0951522d9a0d1f3c5b7e9a2c4d6f8091a3b5c7d9e
    lastState: {}
    ready: true
    resources: *resources
    restartCount: 0
    started: true
    state: {running: {startedAt: "2026-01-02T09:00:04Z"}}
    volumeMounts: *mounts
  hostIP: 192.0.2.1
  hostIPs: [{ip: 192.0.2.1}]
  podIP: 198.51.100.1
  podIPs: [{ip: 198.51.100.1}]
  qosClass: Burstable
  startTime: "2026-01-02T09:00:00Z"
