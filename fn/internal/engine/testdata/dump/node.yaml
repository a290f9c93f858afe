# A node with the fields that a cloud's has. The words in capitals stand for numbers.
apiVersion: v1
kind: Node
metadata:
  name: node-NODE
  uid: 0b9d6c1e-52f7-4a43-9c1d-NODE
  resourceVersion: "48213377"
  creationTimestamp: "2026-01-01T08:00:00Z"
  annotations:
    csi.volume.kubernetes.io/nodeid: '{"disk.csi.example.com":"i-NODE"}'
    node.alpha.kubernetes.io/ttl: "0"
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-NODE
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: large
    pool: pool-POOL
    topology.kubernetes.io/region: west
    topology.kubernetes.io/zone: west-a
spec:
  providerID: example:///west-a/i-NODE
status:
  addresses: [{type: InternalIP, address: 192.0.2.1}, {type: Hostname, address: node-NODE}]
  allocatable: {cpu: 15890m, ephemeral-storage: "76224326324", hugepages-1Gi: "0", hugepages-2Mi: "0", memory: 61760700Ki, pods: "110"}
  capacity: {cpu: "16", ephemeral-storage: 83873772Ki, hugepages-1Gi: "0", hugepages-2Mi: "0", memory: 64759996Ki, pods: "110"}
  conditions:
  - {type: MemoryPressure, status: "False", reason: KubeletHasSufficientMemory, message: kubelet has sufficient memory available, lastHeartbeatTime: "2026-01-05T10:00:00Z", lastTransitionTime: "2026-01-01T08:00:00Z"}
  - {type: DiskPressure, status: "False", reason: KubeletHasNoDiskPressure, message: kubelet has no disk pressure, lastHeartbeatTime: "2026-01-05T10:00:00Z", lastTransitionTime: "2026-01-01T08:00:00Z"}
  - {type: PIDPressure, status: "False", reason: KubeletHasSufficientPID, message: kubelet has sufficient PID available, lastHeartbeatTime: "2026-01-05T10:00:00Z", lastTransitionTime: "2026-01-01T08:00:00Z"}
  - {type: Ready, status: "True", reason: KubeletReady, message: kubelet is posting ready status, lastHeartbeatTime: "2026-01-05T10:00:00Z", lastTransitionTime: "2026-01-01T08:00:00Z"}
  daemonEndpoints: {kubeletEndpoint: {Port: 10250}}
  images:
  - &image
    names: ["example.com/team/app@sha256:6f1ed002ab5595859014ebf0951522d9a0d1f3c5b7e9a2c4d6f8091a3b5c7d9e", "example.com/team/app:1.0.0"]
    sizeBytes: 104857600
  - *image
  - *image
  - *image
  - *image
  - *image
  - *image
  - *image
  - *image
  - *image
  nodeInfo:
    architecture: amd64
    bootID: 7c0f3b52-91aa-4d0e-8f36-1d2e3f4a5b6c
    containerRuntimeVersion: containerd://2.1.4
    kernelVersion: 6.12.40
    kubeletVersion: v1.34.3
    machineID: 3f2a9c7e5b1d4e6f8a0c2b4d6e8f0a1c
    operatingSystem: linux
    osImage: Linux
    systemUUID: 3f2a9c7e-5b1d-4e6f-8a0c-2b4d6e8f0a1c
