//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// liveConfig asks for each thing that the API server or a controller rewrites in a pod.
const liveConfig = `apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata: {name: live}
spec:
  nodeSelector: {pool: new}
  priorityClassName: usual
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, podAffinityTerm: {topologyKey: pool, matchLabelKeys: [version]}}
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: pool, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: [version]}
`

// liveWorkloads make five pods on one node. The CronJob runs within a minute.
const liveWorkloads = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web, version: v1}}, spec: {containers: [{name: c, image: web}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}},
  template: {metadata: {labels: {app: db, version: v1}}, spec: {containers: [{name: c, image: db}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs}, spec: {selector: {matchLabels: {app: logs}},
  template: {metadata: {labels: {app: logs, version: v1}}, spec: {containers: [{name: c, image: logs}]}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: backup}, spec: {schedule: "* * * * *", concurrencyPolicy: Forbid, jobTemplate: {spec: {
  template: {metadata: {labels: {app: backup, version: v1}}, spec: {restartPolicy: Never, containers: [{name: c, image: backup}]}}}}}}
`

// TestLivePodsOfRealControllers deploys the same workloads as they are and as a run has edited them.
func TestLivePodsOfRealControllers(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "Priority")
	c.start(t, "kube-controller-manager", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false",
		"--controllers=deployment,replicaset,statefulset,daemonset,cronjob,job")
	s := newSandbox(t).with(c.kubeconfigVariable())
	dir := t.TempDir()
	write(t, dir, "config.yaml", liveConfig)
	write(t, dir, "workloads.yaml", liveWorkloads)
	write(t, dir, "other.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: other}, spec: {containers: [{name: c}]}}")
	c.create(t, "/api/v1/nodes", `{"metadata": {"name": "a", "labels": {"pool": "new"}}}`)
	s.run(t, dir, "kubectl create priorityclass usual --value 5 && kubectl create namespace old && kubectl create namespace edited")
	s.run(t, dir, "kubectl apply -n old -f workloads.yaml && set-scheduling -c config.yaml <workloads.yaml | kubectl apply -n edited -f -")
	c.waitFor(t, "the pods", func() error {
		if names := strings.Fields(s.run(t, dir, "kubectl get pods -A -o name")); len(names) < 10 {
			return fmt.Errorf("there are only %v", names)
		}
		return nil
	})

	unreached := func(input string) (names []string) {
		var report struct {
			Findings []struct {
				Code     string
				Resource struct{ Namespace, Kind, Name string }
			}
		}
		printed := s.run(t, dir, "set-scheduling -c config.yaml --nodes dump --report report.json "+input+" >/dev/null && cat report.json")
		require.NoError(t, json.Unmarshal([]byte(printed), &report))
		for _, f := range report.Findings {
			if f.Code == "unreached" {
				names = append(names, f.Resource.Namespace+" "+f.Resource.Kind+"/"+f.Resource.Name)
			}
		}
		return names
	}
	const usual = "nodes,pods,namespaces,pv,runtimeclasses"
	for _, get := range []string{usual + " -o yaml", usual + " -o json", usual + ",deploy,sts,ds,jobs,cronjobs -o yaml"} {
		s.run(t, dir, "kubectl get -A "+get+" >dump")
		assert.ElementsMatch(t, []string{"old Deployment/web", "old StatefulSet/db", "old DaemonSet/logs", "old CronJob/backup"}, unreached("other.yaml"), get)
		assert.Empty(t, unreached("workloads.yaml"), get)
	}
}
