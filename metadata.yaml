image: localhost/set-scheduling
description: Set node selectors, tolerations, affinity and other scheduling constraints on every pod spec.
tags:
- mutator
- validator
sourceURL: https://github.com/setscheduling/set-scheduling
examplePackageURLs:
- https://github.com/setscheduling/set-scheduling/tree/main/examples/kpt-render
- https://github.com/setscheduling/set-scheduling/tree/main/examples/kpt-eval
- https://github.com/setscheduling/set-scheduling/tree/main/examples/kpt-track
license: Apache-2.0
