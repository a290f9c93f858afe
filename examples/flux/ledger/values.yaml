api:
  image: example.com/ledger:2.1
  nodeSelector:
    kubernetes.io/os: linux
  extraTolerations: []
