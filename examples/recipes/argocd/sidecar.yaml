apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
      - name: set-scheduling
        image: set-scheduling:latest
        command: [/var/run/argocd/argocd-cmp-server]
        securityContext:
          runAsNonRoot: true
          runAsUser: 999
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - {name: set-scheduling-plugin, mountPath: /home/argocd/cmp-server/config}
        - {name: set-scheduling-tmp, mountPath: /tmp}
      volumes:
      - name: set-scheduling-plugin
        configMap: {name: set-scheduling-plugin}
      - name: set-scheduling-tmp
        emptyDir: {}
