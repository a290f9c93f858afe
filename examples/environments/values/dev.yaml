tolerations:
- key: spot
  operator: Exists
