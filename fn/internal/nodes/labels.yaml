# The labels that each sort of pool gives its nodes, whatever its settings. The type labelSet describes the keys.

- name: karpenter
  present: [karpenter.sh/capacity-type]
  open: [node.kubernetes.io/windows-build]
  added:
    karpenter.sh/registered: ["true"]
    karpenter.sh/initialized: ["true"]

- name: eksctl
  present: [topology.k8s.aws/zone-id]
  added: {kubernetes.io/os: [linux]}

- name: eksctl-windows
  present: [node.kubernetes.io/windows-build]
  added: {kubernetes.io/os: [windows]}

# These come from eksctl's start-up script, which only some AMI families run.
- name: eksctl-unmanaged
  open: [node-lifecycle, alpha.eksctl.io/instance-id]

- name: eksctl-managed
  present: [eks.amazonaws.com/nodegroup-image, eks.amazonaws.com/sourceLaunchTemplateId, eks.amazonaws.com/sourceLaunchTemplateVersion]
