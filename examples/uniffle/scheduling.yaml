apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: shuffle
spec:
  defaults:
    tolerations:
    - key: node-role.kubernetes.io/master
      effect: NoSchedule
  rules:
  - name: coordinators
    include: [{kind: RemoteShuffleService, component: coordinator}]
    nodeSelector:
      nodetype: caas_master
  - name: shuffle-servers
    include: [{kind: RemoteShuffleService, component: shuffleServer}]
    nodeSelector:
      nodetype: storage
    tolerations:
    - key: dedicated
      value: shuffle
      effect: NoSchedule
