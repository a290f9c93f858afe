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

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
