---
# Source: local-volumes/templates/provisioner.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: disks-provisioner
spec:
  selector:
    matchLabels:
      app: disks-provisioner
  template:
    metadata:
      labels:
        app: disks-provisioner
    spec:
      containers:
      - name: provisioner
        image: example.com/local-volume-provisioner:2.8
        args:
        - --storage-class=local-disks
        volumeMounts:
        - name: disks
          mountPath: /disks
      volumes:
      - name: disks
        hostPath:
          path: /mnt/disks
      tolerations:
      - key: dedicated
        value: storage
        effect: NoSchedule
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
        effect: NoSchedule
---
# Source: local-volumes/templates/cleanup.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: disks-cleanup
  annotations:
    helm.sh/hook: pre-delete
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: cleanup
        image: example.com/local-volume-provisioner:2.8
        args:
        - --delete-unbound=local-disks
      tolerations:
      - key: dedicated
        value: storage
        effect: NoSchedule
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
        effect: NoSchedule

