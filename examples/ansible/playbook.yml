- name: Render the manifests
  hosts: localhost
  connection: local
  gather_facts: false
  roles:
  - metrics
