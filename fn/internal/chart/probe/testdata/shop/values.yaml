global:
  nodeSelector: {}
  tolerations: []
api:
  kind: Deployment
  nodeSelector:
    kubernetes.io/os: linux
  tolerations: []
  affinity: {}
agent:
  enabled: false
  token: ""
  tolerateAll: false
  nodeSelector: {}
  tolerations:
  - {key: example.com/agents, operator: Exists}
workers:
  mail:
    image: example.com/mail
cleanup:
  enabled: true
monitoring:
  enabled: false
  spec: {}
sessions:
  enabled: false
