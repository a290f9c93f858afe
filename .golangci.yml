version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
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
    # The layers of CONTRIBUTING.md. Each rule keeps one layer from all code below it. Tests may import any.
    depguard:
      rules:
        run:
          files:
          - '**/fn/internal/**'
          - '!**/fn/internal/{engine,function,files,diff,report,inventory,admission}/**'
          - '!$test'
          deny:
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/engine
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/function
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/files
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/diff
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/report
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/inventory
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/admission
        find:
          files:
          - '**/fn/internal/**'
          - '!**/fn/internal/{engine,function,files,diff,report,inventory,admission,source,kustomize,audit,gitops}/**'
          - '!$test'
          deny:
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/source
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/kustomize
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/audit
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/gitops
        place:
          files:
          - '**/fn/internal/**'
          - '!**/fn/internal/{engine,function,files,diff,report,inventory,admission,source,kustomize,audit,gitops,place,target,config,workspace}/**'
          - '!$test'
          deny:
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/place
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/target
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/config
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/workspace
        know:
          files:
          - '**/fn/internal/**'
          - '!**/fn/internal/{engine,function,files,diff,report,inventory,admission,source,kustomize,audit,gitops,place,target,config,workspace,sites,chart,catalog,validate,nodes,live,fleet,track,explain,krm,secret}/**'
          - '!$test'
          deny:
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/sites
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/chart
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/catalog
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/validate
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/nodes
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/live
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/fleet
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/track
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/explain
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/krm
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/secret
        decide:
          files:
          - '**/fn/internal/{policy,schedule,finding}/**'
          - '!$test'
          deny:
          - pkg: github.com/setscheduling/set-scheduling/fn/internal/yaml
          - pkg: os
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
