releases:
- name: ledger
  namespace: dev
  chart: ./ledger
  values:
  - values/dev.yaml
- name: ledger
  namespace: prod
  chart: ./ledger
  values:
  - values/prod.yaml
