placement:
  extraNodeSelector: {}
  tolerations: []
