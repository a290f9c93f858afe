metrics_namespace: monitoring
metrics_registry: example.com
metrics_version: "1.9"
metrics_targets: [nodes, pods]
metrics_debug: false
