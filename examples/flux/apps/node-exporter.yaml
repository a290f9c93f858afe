apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: node-exporter
  namespace: platform
spec:
  interval: 1h
  url: oci://registry.example.com/charts/prometheus-node-exporter
  ref:
    tag: 4.56.1
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: node-exporter
  namespace: platform
spec:
  interval: 1h
  chartRef:
    kind: OCIRepository
    name: node-exporter
