apiVersion: uniffle.apache.org/v1alpha1
kind: RemoteShuffleService
metadata:
  name: shuffle
  namespace: spark
spec:
  configMapName: shuffle-config
  coordinator:
    image: example.com/uniffle:0.9.0
    count: 2
    xmxSize: 4G
    configDir: /data/rssadmin/rss/conf
    rpcNodePort: [30001, 30011]
    httpNodePort: [30002, 30012]
    nodeSelector:
      nodetype: caas_master
    tolerations:
    - key: node-role.kubernetes.io/master
      effect: NoSchedule
  shuffleServer:
    image: example.com/uniffle:0.9.0
    sync: true
    replicas: 3
    xmxSize: 32G
    configDir: /data/rssadmin/rss/conf
    upgradeStrategy:
      type: FullUpgrade
    nodeSelector:
      nodetype: storage
    tolerations:
    - key: dedicated
      value: shuffle
      effect: NoSchedule
