apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata:
  name: gpu
spec:
  nodes:
  - name: general
    labels: {example.com/pool: general}
  - name: gpu
    labels: {example.com/pool: gpu}
    taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
  rules:
  - name: gpu-pods
    include: [{requests: nvidia.com/gpu}]
    nodeSelector:
      example.com/pool: gpu
