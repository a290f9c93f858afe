{{- define "pods" -}}
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]}
{{- end -}}

apiVersion: admissionregistration.k8s.io/{{.Version}}
kind: MutatingAdmissionPolicy
metadata: {name: {{.Name}}}
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  {{template "pods"}}
  matchConditions:
  - name: free-to-move
    expression: "!has(object.spec.nodeName) && !object.metadata.?ownerReferences.orValue([]).exists(o, o.kind == 'DaemonSet') &&
      !object.metadata.?annotations.orValue({}).exists(k, v, k == 'kubernetes.io/config.mirror' || k == 'set-scheduling.fn/skip' && v == 'true')"
{{- with .Variables}}
  variables:
{{- range .}}
  - {name: {{.Name}}, expression: {{scalar .Expression}}}{{with .Comment}} # {{.}}{{end}}
{{- end}}
{{- end}}
  mutations:
  - {patchType: JSONPatch, jsonPatch: {expression: {{scalar .Patch}}}}
---
apiVersion: admissionregistration.k8s.io/{{.Version}}
kind: MutatingAdmissionPolicyBinding
metadata: {name: {{.Name}}}
spec: {policyName: {{.Name}}}
{{- with .ConflictAnnotation}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: {{$.Name}}}
spec:
  failurePolicy: Ignore
  {{template "pods"}}
  variables:
  - name: conflicts # the mutating policy of this name marks a pod that it cannot place
    expression: string(object.metadata.?annotations[?{{cel .}}].orValue(''))
  validations:
  - expression: variables.conflicts == ''
    messageExpression: |-
      'the pod conflicts with the scheduling config on ' + variables.conflicts + '; change it, or annotate it set-scheduling.fn/skip: "true"'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: {{$.Name}}}
spec: {policyName: {{$.Name}}, validationActions: [Deny]}
{{- end}}
