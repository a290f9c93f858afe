//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// workload is a resource with one pod template.
type workload struct {
	kind, name, namespace string
	template              corev1.PodTemplateSpec
}

// manifest is the workload as it stands in Git. It also returns where that has the pod's spec.
func (w workload) manifest() (any, []string) {
	meta := metav1.ObjectMeta{Name: w.name, Namespace: w.namespace}
	typed := func(apiVersion string) metav1.TypeMeta { return metav1.TypeMeta{APIVersion: apiVersion, Kind: w.kind} }
	own := &metav1.LabelSelector{MatchLabels: w.template.Labels}
	inTemplate := []string{"spec", "template", "spec"}
	switch w.kind {
	case "Pod":
		meta.Labels, meta.Annotations = w.template.Labels, w.template.Annotations
		return corev1.Pod{TypeMeta: typed("v1"), ObjectMeta: meta, Spec: w.template.Spec}, []string{"spec"}
	case "Job":
		return batchv1.Job{TypeMeta: typed("batch/v1"), ObjectMeta: meta, Spec: batchv1.JobSpec{Template: w.template}}, inTemplate
	case "CronJob":
		job := batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{Template: w.template}}
		return batchv1.CronJob{TypeMeta: typed("batch/v1"), ObjectMeta: meta, Spec: batchv1.CronJobSpec{JobTemplate: job}},
			append([]string{"spec", "jobTemplate"}, inTemplate...)
	default: // The other kinds agree with a Deployment in these fields.
		return appsv1.Deployment{TypeMeta: typed("apps/v1"), ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Selector: own, Template: w.template}}, inTemplate
	}
}

// pod is what the workload's controller would create.
func (w workload) pod() corev1.Pod {
	pod := corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: *w.template.ObjectMeta.DeepCopy(), Spec: w.template.Spec}
	pod.Name = w.name
	owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: w.kind, Name: w.name, UID: "1", Controller: new(true)}
	var added map[string]string
	switch w.kind {
	case "Pod":
		return pod
	case "Deployment":
		owner.Kind, owner.Name = "ReplicaSet", w.name+"-5d8f7c9b6"
		added = map[string]string{"pod-template-hash": "5d8f7c9b6"}
	case "StatefulSet":
		added = map[string]string{"controller-revision-hash": w.name + "-7c9", "statefulset.kubernetes.io/pod-name": w.name + "-0", "apps.kubernetes.io/pod-index": "0"}
	case "Job", "CronJob":
		owner.APIVersion, owner.Kind = "batch/v1", "Job"
		if w.kind == "CronJob" {
			owner.Name += "-29980800"
		}
		added = map[string]string{"job-name": owner.Name, "controller-uid": "1", batchv1.JobNameLabel: owner.Name, batchv1.ControllerUidLabel: "1"}
	}
	pod.Name, pod.GenerateName, pod.OwnerReferences = "", owner.Name+"-", []metav1.OwnerReference{owner}
	pod.Labels = map[string]string{}
	maps.Copy(pod.Labels, w.template.Labels)
	maps.Copy(pod.Labels, added)
	return pod
}

func marshal(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func (c *cluster) createNamespace(t testing.TB, name string, labels map[string]string) corev1.Namespace {
	t.Helper()
	namespace := corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
	c.create(t, "/api/v1/namespaces", marshal(t, namespace))
	return namespace
}

// policyLabel on a namespace names the export that is in force there.
const policyLabel = "policy"

// install creates what an export has printed, for the namespaces with one value of policyLabel. It can edit the policies first.
func (c *cluster) install(t testing.TB, export, label string, edits map[string]string) {
	t.Helper()
	for document := range strings.SplitSeq(export, "\n---\n") {
		var object unstructured.Unstructured
		require.NoError(t, yaml.UnmarshalStrict([]byte(document), &object.Object))
		spec := object.Object["spec"].(map[string]any)
		resource := strings.Replace(strings.ToLower(object.GetKind())+"s", "policys", "policies", 1)
		if strings.HasSuffix(resource, "bindings") {
			spec["matchResources"] = map[string]any{"namespaceSelector": metav1.LabelSelector{MatchLabels: map[string]string{policyLabel: label}}}
		}
		for field, value := range edits {
			if spec[field] != nil {
				spec[field] = value
			}
		}
		path := "/apis/" + object.GetAPIVersion() + "/" + resource + "/" + object.GetName() + "?fieldManager=e2e&fieldValidation=Strict"
		_, err := c.request(http.MethodPatch, path, marshal(t, object.Object))
		assert.NoError(t, err)
	}
}

const oneLinePolicy = `apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  mutations:
  - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/nodeSelector', value: {'pool': 'a'}}]"}}
---
` + binding

const binding = `apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[2]s}`

const denyingPolicy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  validations: [{expression: "!has(object.spec.nodeSelector)", message: in force}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`

// awaitPolicies returns once all that is installed is in force. The API server takes policies up in order, so it installs
// two more under a new name: one that changes a pod, and one that then denies it.
func (c *cluster) awaitPolicies(t testing.TB, name string) {
	t.Helper()
	c.createNamespace(t, name, map[string]string{policyLabel: name})
	c.install(t, fmt.Sprintf(oneLinePolicy+"\n---\n"+denyingPolicy, name, name), name, nil)
	c.waitFor(t, "the policies", func() error {
		_, err := c.admit(t, name, constraints{}.pod("probe"))
		if err != nil && strings.Contains(err.Error(), "in force") {
			return nil
		}
		return errors.Join(errors.New("not in force"), err)
	})
}

// admit returns the pod that the API server would store.
func (c *cluster) admit(t testing.TB, namespace string, pod corev1.Pod) (corev1.Pod, error) {
	t.Helper()
	var admitted corev1.Pod
	answer, err := c.request(http.MethodPost, "/api/v1/namespaces/"+namespace+"/pods?dryRun=All", marshal(t, pod))
	if err == nil {
		err = json.Unmarshal([]byte(answer), &admitted)
	}
	return admitted, err
}
