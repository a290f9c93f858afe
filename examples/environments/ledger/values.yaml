image: example.com/ledger:2.1
nodeSelector: {}
tolerations: []
priorityClassName: ""
