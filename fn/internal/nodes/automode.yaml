# The NodePools that are built into EKS Auto Mode.

- metadata: {name: general-purpose}
  spec:
    template:
      spec:
        nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
        requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: eks.amazonaws.com/instance-category, operator: In, values: [c, m, r]}
        - {key: eks.amazonaws.com/instance-generation, operator: Gt, values: ["4"]}
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}

- metadata: {name: system}
  spec:
    template:
      spec:
        nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
        requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: eks.amazonaws.com/instance-category, operator: In, values: [c, m, r]}
        - {key: eks.amazonaws.com/instance-generation, operator: Gt, values: ["4"]}
        - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
        taints:
        - {key: CriticalAddonsOnly, effect: NoSchedule}
