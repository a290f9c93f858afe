repos:
- repo: https://github.com/setscheduling/set-scheduling
  rev: main  # pre-commit autoupdate --freeze pins it
  hooks:
  - id: set-scheduling
    args: [--config, scheduling.yaml, deploy]
