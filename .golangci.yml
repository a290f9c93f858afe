version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - errorlint
  - misspell
  - nilerr
  - nolintlint
  - testifylint
  - unconvert
  - unparam
  - usestdlibvars
  - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
    # Users' kustomizations still have these fields, so a build has to read them.
    - path: fn/internal/kustomize/offline.go
      linters: [staticcheck]
      text: "SA1019: spec.Patches(Json6902|StrategicMerge) "

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
