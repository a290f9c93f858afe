# The built-in charts. "make catalogue" makes the file in catalogue/ for each. See Listing in listing.go for the keys.
- chart: app-template
  publishers: [bjw-s]
  values:
    controllers: {main: {enabled: true, type: deployment, containers: {main: {image: {repository: app, tag: "1"}}}}}
    service: {main: {enabled: false}}
- {chart: argo-cd, publishers: [argoproj, argo-helm]}
- {chart: argo-rollouts, publishers: [argoproj, argo-helm]}
- {chart: argo-workflows, publishers: [argoproj, argo-helm]}
- {chart: aws-ebs-csi-driver, publishers: [kubernetes-sigs, aws-ebs]}
- {chart: aws-load-balancer-controller, publishers: [eks], values: {clusterName: cluster}}
- {chart: cert-manager, publishers: [jetstack]}
- {chart: cilium, publishers: [cilium]}
- {chart: cloudnative-pg, publishers: [cloudnative-pg, cnpg]}
- {chart: cluster-autoscaler, publishers: [kubernetes.github.io, autoscaler], values: {autoDiscovery: {clusterName: cluster}}}
- {chart: connect, publishers: [1password, onepassword], isNameShared: true}
- {chart: coredns, publishers: [coredns]}
- {chart: crossplane, publishers: [crossplane]}
- {chart: csi-driver-nfs, publishers: [kubernetes-csi]}
- {chart: descheduler, publishers: [kubernetes-sigs]}
- {chart: dragonfly-operator, publishers: [dragonfly]}
- {chart: external-dns, publishers: [kubernetes-sigs]}
- {chart: external-secrets, publishers: [external-secrets]}
- {chart: fluent-bit, publishers: [fluent]}
- {chart: flux-instance, publishers: [controlplane]}
- {chart: flux-operator, publishers: [controlplane]}
- {chart: gateway-helm, publishers: [envoy]}
- chart: gha-runner-scale-set
  publishers: [actions]
  values:
    githubConfigUrl: https://github.com/example
    githubConfigSecret: token
    controllerServiceAccount: {name: controller, namespace: controller}
- {chart: gha-runner-scale-set-controller, publishers: [actions]}
- {chart: grafana, publishers: [grafana]}
- {chart: grafana-operator, publishers: [grafana]}
- {chart: ingress-nginx, publishers: [kubernetes.github.io, ingress-nginx]}
- {chart: istiod, publishers: [istio]}
- {chart: karpenter, publishers: [public.ecr.aws, karpenter], values: {settings: {clusterName: cluster, aws: {clusterName: cluster}}}}
- {chart: keda, publishers: [kedacore]}
- {chart: kube-prometheus-stack, publishers: [prometheus-community]}
- {chart: kube-state-metrics, publishers: [prometheus-community]}
- {chart: kyverno, publishers: [kyverno]}
- {chart: local-static-provisioner, publishers: [kubernetes-sigs, sig-storage]}
- chart: loki
  publishers: [grafana]
  values:
    loki: {useTestSchema: true, storage: {bucketNames: {chunks: chunks, ruler: ruler, admin: admin}}}
- chart: longhorn
  publishers: [longhorn]
  indirectPods:
  # The instance managers, the engine images and the CSI driver.
  - component: system-managed
    kind: DaemonSet
    hostPaths: [/var/lib/kubelet/plugins]
    fields:
      nodeSelector: {from: [defaultSettings.systemManagedComponentsNodeSelector], asText: true}
      tolerations: {from: [defaultSettings.taintToleration], asText: true}
      priorityClassName: {from: [defaultSettings.priorityClass]}
- {chart: metallb, publishers: [metallb]}
- {chart: metrics-server, publishers: [kubernetes-sigs]}
- {chart: node-feature-discovery, publishers: [kubernetes-sigs, nfd]}
- chart: opentelemetry-collector
  publishers: [open-telemetry, opentelemetry]
  values: {mode: deployment, image: {repository: collector}}
- {chart: plugin-barman-cloud, publishers: [cloudnative-pg, cnpg]}
- {chart: podinfo, publishers: [stefanprodan]}
- {chart: prometheus-adapter, publishers: [prometheus-community]}
- {chart: prometheus-blackbox-exporter, publishers: [prometheus-community]}
- {chart: prometheus-node-exporter, publishers: [prometheus-community]}
- {chart: prometheus-smartctl-exporter, publishers: [prometheus-community]}
- {chart: prometheus-snmp-exporter, publishers: [prometheus-community]}
- {chart: reloader, publishers: [stakater]}
- chart: rook-ceph
  publishers: [rook]
  indirectPods:
  - component: csi-rbdplugin
    kind: DaemonSet
    when: [csi.enableRbdDriver]
    hostPaths: [/var/lib/kubelet/plugins]
    fields:
      tolerations: {from: [csi.rbdPluginTolerations, csi.pluginTolerations]}
      priorityClassName: {from: [csi.pluginPriorityClassName]}
  - component: csi-cephfsplugin
    kind: DaemonSet
    when: [csi.enableCephfsDriver]
    hostPaths: [/var/lib/kubelet/plugins]
    fields:
      tolerations: {from: [csi.cephFSPluginTolerations, csi.pluginTolerations]}
      priorityClassName: {from: [csi.pluginPriorityClassName]}
  - component: csi-nfsplugin
    kind: DaemonSet
    when: [csi.nfs.enabled]
    hostPaths: [/var/lib/kubelet/plugins]
    fields:
      tolerations: {from: [csi.nfsPluginTolerations, csi.pluginTolerations]}
      priorityClassName: {from: [csi.pluginPriorityClassName]}
  - component: csi-rbdplugin-provisioner
    kind: Deployment
    when: [csi.enableRbdDriver]
    fields:
      tolerations: {from: [csi.rbdProvisionerTolerations, csi.provisionerTolerations]}
      priorityClassName: {from: [csi.provisionerPriorityClassName]}
  - component: csi-cephfsplugin-provisioner
    kind: Deployment
    when: [csi.enableCephfsDriver]
    fields:
      tolerations: {from: [csi.cephFSProvisionerTolerations, csi.provisionerTolerations]}
      priorityClassName: {from: [csi.provisionerPriorityClassName]}
  - component: csi-nfsplugin-provisioner
    kind: Deployment
    when: [csi.nfs.enabled]
    fields:
      tolerations: {from: [csi.nfsProvisionerTolerations, csi.provisionerTolerations]}
      priorityClassName: {from: [csi.provisionerPriorityClassName]}
- {chart: rook-ceph-cluster, publishers: [rook]}
- {chart: sealed-secrets, publishers: [bitnami-labs, bitnami.github.io, sealed-secrets]}
- {chart: silence-operator, publishers: [giantswarm]}
- {chart: snapshot-controller, publishers: [piraeus]}
- {chart: spegel, publishers: [spegel]}
- {chart: traefik, publishers: [traefik]}
- {chart: trust-manager, publishers: [jetstack]}
- {chart: vault, publishers: [hashicorp]}
- {chart: velero, publishers: [vmware-tanzu]}
- chart: victoria-logs-collector
  publishers: [victoria]
  values: {remoteWrite: [{url: "http://logs:9428"}]}
- {chart: victoria-logs-single, publishers: [victoria]}
- {chart: volsync, publishers: [backube]}
