- chart: argo-cd
  version: "7.7.23"
  before: "7.8.0"
  defaults:
    global: {affinity: {podAntiAffinity: soft}}
    nameOverride: argocd
    notifications: {enabled: true}
    dex: {enabled: true}
    redis: {enabled: true}
    redisSecretInit: {enabled: true}
    redis-ha: {haproxy: {enabled: true, hardAntiAffinity: true}, hardAntiAffinity: true}
  pods:
  - component: applicationset-controller
    kind: Deployment
    files: [templates/argocd-applicationset/deployment.yaml]
    fields:
      nodeSelector: {from: [applicationSet.nodeSelector, global.nodeSelector]}
      tolerations: {from: [applicationSet.tolerations, global.tolerations]}
      affinity: {from: [applicationSet.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-applicationset-controller}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [applicationSet.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [applicationSet.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [applicationSet.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [applicationSet.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-applicationset-controller}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-applicationset-controller}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [applicationSet.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [applicationSet.affinity], computed: true}
  - component: notifications-controller
    kind: Deployment
    files: [templates/argocd-notifications/deployment.yaml]
    when: [notifications.enabled]
    fields:
      nodeSelector: {from: [notifications.nodeSelector, global.nodeSelector]}
      tolerations: {from: [notifications.tolerations, global.tolerations]}
      affinity: {from: [notifications.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-notifications-controller}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [notifications.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [notifications.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [notifications.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [notifications.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-notifications-controller}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-notifications-controller}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [notifications.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [notifications.affinity], computed: true}
  - component: repo-server
    kind: Deployment
    files: [templates/argocd-repo-server/deployment.yaml]
    fields:
      nodeSelector: {from: [repoServer.nodeSelector, global.nodeSelector]}
      tolerations: {from: [repoServer.tolerations, global.tolerations]}
      affinity: {from: [repoServer.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [repoServer.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [repoServer.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [repoServer.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [repoServer.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [repoServer.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [repoServer.affinity], computed: true}
  - component: server
    kind: Deployment
    files: [templates/argocd-server/deployment.yaml]
    fields:
      nodeSelector: {from: [server.nodeSelector, global.nodeSelector]}
      tolerations: {from: [server.tolerations, global.tolerations]}
      affinity: {from: [server.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [server.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [server.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [server.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [server.affinity], computed: true}
  - component: dex-server
    kind: Deployment
    files: [templates/dex/deployment.yaml]
    when: [dex.enabled]
    fields:
      nodeSelector: {from: [dex.nodeSelector, global.nodeSelector]}
      tolerations: {from: [dex.tolerations, global.tolerations]}
      affinity: {from: [dex.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-dex-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [dex.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [dex.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [dex.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [dex.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-dex-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-dex-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [dex.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [dex.affinity], computed: true}
  - component: redis
    kind: Deployment
    files: [templates/redis/deployment.yaml]
    when: [redis.enabled, "!redis-ha.enabled"]
    fields:
      nodeSelector: {from: [redis.nodeSelector, global.nodeSelector]}
      tolerations: {from: [redis.tolerations, global.tolerations]}
      affinity: {from: [redis.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [redis.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [redis.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [redis.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [redis.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [redis.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [redis.affinity], computed: true}
  - component: application-controller
    kind: StatefulSet
    files: [templates/argocd-application-controller/statefulset.yaml, templates/argocd-application-controller/deployment.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector, global.nodeSelector]}
      tolerations: {from: [controller.tolerations, global.tolerations]}
      affinity: {from: [controller.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-application-controller}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [controller.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: [controller.dynamicClusterDistribution]
      kind: Deployment
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [controller.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-application-controller}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-application-controller}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [controller.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [controller.affinity], computed: true}
  - component: redis-secret-init
    kind: Job
    files: [templates/redis-secret-init/job.yaml]
    when: [redisSecretInit.enabled, "!externalRedis.host"]
    fields:
      nodeSelector: {from: [redisSecretInit.nodeSelector, global.nodeSelector]}
      tolerations: {from: [redisSecretInit.tolerations, global.tolerations]}
      affinity: {from: [redisSecretInit.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis-secret-init}}, topologyKey: kubernetes.io/hostname}}]}}}
      priorityClassName: {from: [redisSecretInit.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [redisSecretInit.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis-secret-init}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis-secret-init}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [redisSecretInit.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [redisSecretInit.affinity], computed: true}
  - component: redis-ha-haproxy
    kind: Deployment
    files: [charts/redis-ha/templates/redis-haproxy-deployment.yaml]
    when: [redis-ha.enabled, redis-ha.haproxy.enabled]
    fields:
      nodeSelector: {from: [redis-ha.nodeSelector]}
      tolerations: {from: [redis-ha.tolerations]}
      affinity: {fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: redis-ha-haproxy, release: release-name}}, topologyKey: kubernetes.io/hostname}]}}}
      priorityClassName: {from: [redis-ha.haproxy.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!redis-ha.haproxy.hardAntiAffinity"]
      fields:
        affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app: redis-ha-haproxy, release: release-name}}, topologyKey: kubernetes.io/hostname}}]}}}
    - when: [redis-ha.topologySpreadConstraints.enabled]
      fields:
        topologySpreadConstraints: {fixed: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: redis-ha-haproxy, release: release-name}}}]}
  - component: redis-ha-server
    kind: StatefulSet
    files: [charts/redis-ha/templates/redis-ha-statefulset.yaml]
    when: [redis-ha.enabled]
    fields:
      nodeSelector: {from: [redis-ha.nodeSelector]}
      tolerations: {from: [redis-ha.tolerations]}
      affinity: {fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: redis-ha, release: release-name, release-name-redis-ha: replica}}, topologyKey: kubernetes.io/hostname}]}}}
      priorityClassName: {from: [redis-ha.priorityClassName, global.priorityClassName]}
      schedulerName: {from: [redis-ha.schedulerName]}
    cases:
    - when: ["!redis-ha.hardAntiAffinity"]
      fields:
        affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app: redis-ha, release: release-name, release-name-redis-ha: replica}}, topologyKey: kubernetes.io/hostname}}]}}}
    - when: [redis-ha.topologySpreadConstraints.enabled]
      fields:
        topologySpreadConstraints: {fixed: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: redis-ha, release: release-name, release-name-redis-ha: replica}}}]}
- chart: argo-cd
  version: "10.1.1"
  since: "7.8.0"
  defaults:
    global: {nodeSelector: {kubernetes.io/os: linux}, affinity: {podAntiAffinity: soft}}
    nameOverride: argocd
    notifications: {enabled: true}
    dex: {enabled: true}
    redis: {enabled: true}
    redisSecretInit: {enabled: true}
    redis-ha: {haproxy: {enabled: true, hardAntiAffinity: true}, hardAntiAffinity: true}
  pods:
  - component: applicationset-controller
    kind: Deployment
    files: [templates/argocd-applicationset/deployment.yaml]
    fields:
      nodeSelector: {from: [applicationSet.nodeSelector, global.nodeSelector]}
      tolerations: {from: [applicationSet.tolerations, global.tolerations]}
      affinity: {from: [applicationSet.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-applicationset-controller}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [applicationSet.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [applicationSet.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [applicationSet.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [applicationSet.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-applicationset-controller}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-applicationset-controller}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [applicationSet.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [applicationSet.affinity], computed: true}
  - component: notifications-controller
    kind: Deployment
    files: [templates/argocd-notifications/deployment.yaml]
    when: [notifications.enabled]
    fields:
      nodeSelector: {from: [notifications.nodeSelector, global.nodeSelector]}
      tolerations: {from: [notifications.tolerations, global.tolerations]}
      affinity: {from: [notifications.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-notifications-controller}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [notifications.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [notifications.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [notifications.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [notifications.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-notifications-controller}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-notifications-controller}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [notifications.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [notifications.affinity], computed: true}
  - component: repo-server
    kind: Deployment
    files: [templates/argocd-repo-server/deployment.yaml]
    fields:
      nodeSelector: {from: [repoServer.nodeSelector, global.nodeSelector]}
      tolerations: {from: [repoServer.tolerations, global.tolerations]}
      affinity: {from: [repoServer.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [repoServer.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [repoServer.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [repoServer.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [repoServer.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [repoServer.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [repoServer.affinity], computed: true}
  - component: server
    kind: Deployment
    files: [templates/argocd-server/deployment.yaml]
    fields:
      nodeSelector: {from: [server.nodeSelector, global.nodeSelector]}
      tolerations: {from: [server.tolerations, global.tolerations]}
      affinity: {from: [server.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [server.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [server.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [server.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [server.affinity], computed: true}
  - component: dex-server
    kind: Deployment
    files: [templates/dex/deployment.yaml]
    when: [dex.enabled]
    fields:
      nodeSelector: {from: [dex.nodeSelector, global.nodeSelector]}
      tolerations: {from: [dex.tolerations, global.tolerations]}
      affinity: {from: [dex.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-dex-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [dex.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [dex.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [dex.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [dex.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-dex-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-dex-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [dex.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [dex.affinity], computed: true}
  - component: redis
    kind: Deployment
    files: [templates/redis/deployment.yaml]
    when: [redis.enabled, "!redis-ha.enabled"]
    fields:
      nodeSelector: {from: [redis.nodeSelector, global.nodeSelector]}
      tolerations: {from: [redis.tolerations, global.tolerations]}
      affinity: {from: [redis.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [redis.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [redis.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [redis.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [redis.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [redis.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [redis.affinity], computed: true}
  - component: application-controller
    kind: StatefulSet
    files: [templates/argocd-application-controller/statefulset.yaml, templates/argocd-application-controller/deployment.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector, global.nodeSelector]}
      tolerations: {from: [controller.tolerations, global.tolerations]}
      affinity: {from: [controller.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-application-controller}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [controller.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: [controller.dynamicClusterDistribution]
      kind: Deployment
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [controller.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-application-controller}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-application-controller}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [controller.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [controller.affinity], computed: true}
  - component: redis-secret-init
    kind: Job
    files: [templates/redis-secret-init/job.yaml]
    when: [redisSecretInit.enabled, "!externalRedis.host"]
    fields:
      nodeSelector: {from: [redisSecretInit.nodeSelector, global.nodeSelector]}
      tolerations: {from: [redisSecretInit.tolerations, global.tolerations]}
      affinity: {from: [redisSecretInit.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis-secret-init}}, topologyKey: kubernetes.io/hostname}}]}}}
      priorityClassName: {from: [redisSecretInit.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [redisSecretInit.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [redisSecretInit.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis-secret-init}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-redis-secret-init}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [redisSecretInit.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [redisSecretInit.affinity], computed: true}
  - component: redis-ha-haproxy
    kind: Deployment
    files: [charts/redis-ha/templates/redis-haproxy-deployment.yaml]
    when: [redis-ha.enabled, redis-ha.haproxy.enabled]
    fields:
      nodeSelector: {from: [redis-ha.nodeSelector]}
      tolerations: {from: [redis-ha.tolerations]}
      affinity: {fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: redis-ha-haproxy, release: release-name, component: haproxy}}, topologyKey: kubernetes.io/hostname}]}}}
      priorityClassName: {from: [redis-ha.haproxy.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!redis-ha.haproxy.hardAntiAffinity"]
      fields:
        affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app: redis-ha-haproxy, release: release-name, component: haproxy}}, topologyKey: kubernetes.io/hostname}}]}}}
    - when: [redis-ha.topologySpreadConstraints.enabled]
      fields:
        topologySpreadConstraints: {fixed: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: redis-ha-haproxy, release: release-name, component: haproxy}}}]}
  - component: redis-ha-server
    kind: StatefulSet
    files: [charts/redis-ha/templates/redis-ha-statefulset.yaml]
    when: [redis-ha.enabled]
    fields:
      nodeSelector: {from: [redis-ha.nodeSelector]}
      tolerations: {from: [redis-ha.tolerations]}
      affinity: {fixed: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: redis-ha, release: release-name, release-name-redis-ha: replica}}, topologyKey: kubernetes.io/hostname}]}}}
      priorityClassName: {from: [redis-ha.priorityClassName, global.priorityClassName]}
      schedulerName: {from: [redis-ha.schedulerName]}
    cases:
    - when: ["!redis-ha.hardAntiAffinity"]
      fields:
        affinity: {fixed: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app: redis-ha, release: release-name, release-name-redis-ha: replica}}, topologyKey: kubernetes.io/hostname}}]}}}
    - when: [redis-ha.topologySpreadConstraints.enabled]
      fields:
        topologySpreadConstraints: {fixed: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: redis-ha, release: release-name, release-name-redis-ha: replica}}}]}
  - component: commit-server
    kind: Deployment
    files: [templates/argocd-commit-server/deployment.yaml]
    when: [commitServer.enabled]
    fields:
      nodeSelector: {from: [commitServer.nodeSelector, global.nodeSelector]}
      tolerations: {from: [commitServer.tolerations, global.tolerations]}
      affinity: {from: [commitServer.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-commit-server}}, topologyKey: kubernetes.io/hostname}}]}}}
      topologySpreadConstraints: {from: [commitServer.topologySpreadConstraints, global.topologySpreadConstraints]}
      priorityClassName: {from: [commitServer.priorityClassName, global.priorityClassName]}
      runtimeClassName: {from: [commitServer.runtimeClassName, global.runtimeClassName]}
    cases:
    - when: ["global.affinity.podAntiAffinity=hard"]
      fields:
        affinity: {from: [commitServer.affinity], implied: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-commit-server}}, topologyKey: topology.kubernetes.io/zone}}], requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/name: argocd-commit-server}}, topologyKey: kubernetes.io/hostname}]}}}
    - when: [global.affinity.nodeAffinity.matchExpressions]
      fields:
        affinity: {from: [commitServer.affinity], opaque: true}
    - when: [nameOverride]
      fields:
        affinity: {from: [commitServer.affinity], computed: true}
