resources:
- api.yaml
- logs.yaml
