apiVersion: batch/v1
kind: CronJob
metadata:
  name: compactor
  namespace: monitoring
spec:
  schedule: "30 2 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: compactor
              image: example.com/compactor:1.9
          nodeSelector:
            nodetype: "caas_worker"  # away from the masters
