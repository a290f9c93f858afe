namespace: dev
resources:
- ../../base
patches:
- path: spot.yaml
- target:
    kind: Deployment
  patch: |
    - op: remove # any node will do
      path: /spec/template/spec/nodeSelector/nodename
