# What each of Karpenter's cloud providers does to the labels of its nodes. The type provider describes the keys.

# From pkg/apis/v1/labels.go of aws/karpenter-provider-aws.
- group: karpenter.k8s.aws
  kind: EC2NodeClass
  wellKnown:
    topology.k8s.aws: [zone-id]
    karpenter.k8s.aws: &ec2 [
      capacity-reservation-id, capacity-reservation-interruptible, capacity-reservation-type,
      instance-accelerator-count, instance-accelerator-manufacturer, instance-accelerator-name,
      instance-capability-flex, instance-category, instance-family, instance-generation, instance-size,
      instance-cpu, instance-cpu-manufacturer, instance-cpu-sustained-clock-speed-mhz, instance-memory,
      instance-ebs-bandwidth, instance-network-bandwidth, instance-local-nvme,
      instance-encryption-in-transit-supported, instance-hypervisor, instance-tenancy, nitro-sandbox,
      instance-gpu-count, instance-gpu-manufacturer, instance-gpu-memory, instance-gpu-name,
      placement-group-id, placement-group-partition]
  added:
    karpenter.sh/capacity-type: [on-demand, spot, reserved]
  diskZone: topology.ebs.csi.aws.com/zone
  reservesGroup: true
  knownValues:
    karpenter.sh/capacity-type: [on-demand, spot, reserved]
    karpenter.k8s.aws/instance-tenancy: [default, dedicated]
  follows:
    karpenter.k8s.aws/instance-family: node.kubernetes.io/instance-type
    karpenter.k8s.aws/instance-size: node.kubernetes.io/instance-type
    karpenter.k8s.aws/instance-cpu: node.kubernetes.io/instance-type
    karpenter.k8s.aws/instance-memory: node.kubernetes.io/instance-type
    karpenter.k8s.aws/instance-category: karpenter.k8s.aws/instance-family
    karpenter.k8s.aws/instance-generation: karpenter.k8s.aws/instance-family
    kubernetes.io/arch: karpenter.k8s.aws/instance-family

# EKS Auto Mode, whose manual gives the AWS provider's labels under another prefix.
- group: eks.amazonaws.com
  kind: NodeClass
  wellKnown:
    topology.k8s.aws: [zone-id]
    eks.amazonaws.com: *ec2
  added:
    karpenter.sh/capacity-type: [on-demand, spot, reserved]
    eks.amazonaws.com/compute-type: [auto]
    kubernetes.io/os: [linux]
  diskZone: topology.ebs.csi.aws.com/zone
  follows:
    eks.amazonaws.com/instance-family: node.kubernetes.io/instance-type
    eks.amazonaws.com/instance-size: node.kubernetes.io/instance-type
    eks.amazonaws.com/instance-cpu: node.kubernetes.io/instance-type
    eks.amazonaws.com/instance-memory: node.kubernetes.io/instance-type
    eks.amazonaws.com/instance-category: eks.amazonaws.com/instance-family
    eks.amazonaws.com/instance-generation: eks.amazonaws.com/instance-family
    kubernetes.io/arch: eks.amazonaws.com/instance-family

# From pkg/apis/v1beta1/labels.go and pkg/providers/labels of Azure/karpenter-provider-azure.
- group: karpenter.azure.com
  kind: AKSNodeClass
  wellKnown:
    karpenter.azure.com: [
      sku-name, sku-family, sku-series, sku-version, sku-cpu, sku-memory, sku-networking-accelerated,
      sku-storage-premium-capable, sku-storage-ephemeralos-maxsize, sku-storage-ultra-ssd,
      sku-gpu-name, sku-gpu-manufacturer, sku-gpu-count, placement-scope]
    kubernetes.azure.com: [sku-cpu, sku-memory, cluster, mode, scalesetpriority, priority, os-sku, fips_enabled]
  added:
    karpenter.sh/capacity-type: [on-demand, spot]
    kubernetes.azure.com/role: [agent]
  diskZone: topology.disk.csi.azure.com/zone
  reservesGroup: true
  knownValues:
    karpenter.sh/capacity-type: [on-demand, spot]
    karpenter.azure.com/placement-scope: [zonal, regional]
    karpenter.azure.com/sku-gpu-manufacturer: [nvidia, amd]
    karpenter.azure.com/sku-networking-accelerated: ["true", "false"]
    karpenter.azure.com/sku-storage-premium-capable: ["true", "false"]
    karpenter.azure.com/sku-storage-ultra-ssd: ["true", "false"]
    kubernetes.azure.com/fips_enabled: ["true"]
    kubernetes.azure.com/mode: [system, user]
    kubernetes.azure.com/os-sku: [Ubuntu, AzureLinux]
    kubernetes.azure.com/priority: [regular, spot]
    kubernetes.azure.com/scalesetpriority: [regular, spot]
  follows:
    karpenter.azure.com/sku-name: node.kubernetes.io/instance-type
    karpenter.azure.com/sku-series: karpenter.azure.com/sku-name
    karpenter.azure.com/sku-cpu: karpenter.azure.com/sku-name
    karpenter.azure.com/sku-memory: karpenter.azure.com/sku-name
    karpenter.azure.com/sku-family: karpenter.azure.com/sku-series
    karpenter.azure.com/sku-version: karpenter.azure.com/sku-series
    kubernetes.io/arch: karpenter.azure.com/sku-name
