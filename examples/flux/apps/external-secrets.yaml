apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: external-secrets
  namespace: platform
spec:
  interval: 1h
  chart:
    spec:
      chart: external-secrets
      version: 2.x
      sourceRef:
        kind: HelmRepository
        name: external-secrets
  values:
    replicaCount: 2
