- chart: rook-ceph-cluster
  version: "1.20.6"
  defaults:
    cephClusterSpec: {priorityClassNames: {mon: system-node-critical, mgr: system-cluster-critical, osd: system-node-critical}}
    cephFileSystems: [{name: ceph-filesystem, spec: {metadataServer: {priorityClassName: system-cluster-critical}}}]
  pods:
  - component: all
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    fields:
      tolerations: {from: [cephClusterSpec.placement.all.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.all.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.all.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.all.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.all.topologySpreadConstraints]}
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.all]}
  - component: mon
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    shadows: true
    fields:
      tolerations: {from: [cephClusterSpec.placement.mon.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.mon.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.mon.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.mon.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.mon.topologySpreadConstraints]}
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.mon]}
  - component: mgr
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    shadows: true
    fields:
      tolerations: {from: [cephClusterSpec.placement.mgr.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.mgr.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.mgr.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.mgr.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.mgr.topologySpreadConstraints]}
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.mgr]}
  - component: cleanup
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    shadows: true
    fields:
      tolerations: {from: [cephClusterSpec.placement.cleanup.tolerations]}
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.cleanup]}
  - component: arbiter
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    when: [cephClusterSpec.placement.arbiter]
    fields:
      tolerations: {from: [cephClusterSpec.placement.arbiter.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.arbiter.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.arbiter.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.arbiter.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.arbiter.topologySpreadConstraints]}
  - component: osd
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    when: ["!cephClusterSpec.storage.onlyApplyOSDPlacement"]
    shadows: true
    fields:
      tolerations: {from: [cephClusterSpec.placement.osd.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.osd.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.osd.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.osd.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.osd.topologySpreadConstraints]}
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.osd]}
  - component: prepareosd
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    when: ["!cephClusterSpec.storage.onlyApplyOSDPlacement"]
    shadows: true
    fields:
      tolerations: {from: [cephClusterSpec.placement.prepareosd.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.prepareosd.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.prepareosd.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.prepareosd.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.prepareosd.topologySpreadConstraints]}
  - component: crashcollector
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    shadows: true
    fields:
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.crashcollector]}
  - component: exporter
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    shadows: true
    fields:
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.exporter]}
  - apiVersion: ceph.rook.io/v1
    kind: CephFilesystem
    files: [templates/cephfilesystem.yaml]
    each: cephFileSystems
    fields:
      tolerations: {from: ["cephFileSystems.*.spec.metadataServer.placement.tolerations"]}
      nodeAffinity: {from: ["cephFileSystems.*.spec.metadataServer.placement.nodeAffinity"]}
      podAffinity: {from: ["cephFileSystems.*.spec.metadataServer.placement.podAffinity"]}
      podAntiAffinity: {from: ["cephFileSystems.*.spec.metadataServer.placement.podAntiAffinity"]}
      topologySpreadConstraints: {from: ["cephFileSystems.*.spec.metadataServer.placement.topologySpreadConstraints"]}
      priorityClassName: {from: ["cephFileSystems.*.spec.metadataServer.priorityClassName"]}
  - component: ceph-objectstore
    apiVersion: ceph.rook.io/v1
    kind: CephObjectStore
    files: [templates/cephobjectstore.yaml]
    fields:
      priorityClassName: {fixed: system-cluster-critical}
  - component: osd
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    when: [cephClusterSpec.storage.onlyApplyOSDPlacement]
    fields:
      tolerations: {from: [cephClusterSpec.placement.osd.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.osd.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.osd.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.osd.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.osd.topologySpreadConstraints]}
      priorityClassName: {from: [cephClusterSpec.priorityClassNames.osd]}
  - component: prepareosd
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    files: [templates/cephcluster.yaml]
    when: [cephClusterSpec.storage.onlyApplyOSDPlacement]
    fields:
      tolerations: {from: [cephClusterSpec.placement.prepareosd.tolerations]}
      nodeAffinity: {from: [cephClusterSpec.placement.prepareosd.nodeAffinity]}
      podAffinity: {from: [cephClusterSpec.placement.prepareosd.podAffinity]}
      podAntiAffinity: {from: [cephClusterSpec.placement.prepareosd.podAntiAffinity]}
      topologySpreadConstraints: {from: [cephClusterSpec.placement.prepareosd.topologySpreadConstraints]}
  - component: rook-ceph-tools
    kind: Deployment
    files: [templates/deployment.yaml]
    when: [toolbox.enabled]
    fields:
      tolerations: {from: [toolbox.tolerations], fixed: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]}
      affinity: {from: [toolbox.affinity]}
      priorityClassName: {from: [toolbox.priorityClassName]}
