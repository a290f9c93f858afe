package nodes

import (
	"fmt"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

var migrations = []schedule.Migration{
	{From: "nodename", To: "nodetype", Pattern: regexp.MustCompile(`^([a-z]+)[0-9]+$`), Replacement: "$1"},
	{From: "old", To: "new"},
	{From: betaZoneKey, To: zoneKey},
}

func numbered(count int, labelsOf func(i int) labels) []Node {
	nodes := make([]Node, count)
	for i := range nodes {
		nodes[i] = Node{Name: fmt.Sprint("m", i), Labels: labelsOf(i)}
	}
	return nodes
}

func TestRelabel(t *testing.T) {
	master := PodRequirements{NodeSelector: labels{"nodetype": "master"}}
	byName := func(i int) labels { return labels{"nodename": fmt.Sprint("master", i), "old": "x"} }
	for name, test := range map[string]struct {
		nodes []Node
		pod   PodRequirements
		want  string
	}{
		"only labels that the pod names": {numbered(2, byName), master, "kubectl label nodes m0 m1 nodetype=master"},
		"many nodes with one value":      {numbered(100, byName), requiring(term(expression("new", "Exists"))), "kubectl label nodes -l old=x new=x"},
		"many nodes with many values": {
			numbered(100, byName), master, "kubectl label nodes m0 m1 m2 m3 m4 m5 m6 m7 nodetype=master # and likewise for 92 more",
		},
		"many new values": {
			numbered(5, func(i int) labels { return labels{"old": fmt.Sprint(i)} }), requiring(term(expression("new", "Exists"))),
			"kubectl label nodes m0 new=0 && kubectl label nodes m1 new=1 && kubectl label nodes m2 new=2 # and likewise for 2 more",
		},
		"two labels": {
			numbered(4, byName), PodRequirements{NodeSelector: labels{"nodetype": "master", "new": "x"}},
			"kubectl label nodes m0 m1 m2 m3 nodetype=master && kubectl label nodes -l old=x new=x",
		},
		"overwrites as a last resort": {
			[]Node{{Name: "m0", Labels: labels{"nodename": "master0", "nodetype": "worker"}}}, master,
			"kubectl label nodes m0 nodetype=master --overwrite",
		},
		"spares a node with another value": {
			append(numbered(4, byName), Node{Name: "other", Labels: labels{"old": "x", "new": "y"}}), PodRequirements{NodeSelector: labels{"new": "x"}},
			"kubectl label nodes m0 m1 m2 m3 new=x",
		},
		"a name that reads as a flag": {[]Node{{Name: "--all", Labels: byName(0)}}, master, "kubectl label nodes -l nodename=master0 nodetype=master"},
		"a taint is in the way":       {[]Node{{Name: "m0", Labels: byName(0), Taints: []corev1.Taint{gpuTaint}}}, master, ""},
		"no node would get the value": {numbered(2, byName), PodRequirements{NodeSelector: labels{"nodetype": "worker"}}, ""},
		"no migration is involved":    {numbered(2, byName), PodRequirements{NodeSelector: labels{"disk": "ssd"}}, ""},
	} {
		assert.Equal(t, test.want, NewCluster(test.nodes).relabelCommands(test.pod, migrations), name)
	}
}

func TestRelabelKeepsMigrationsApart(t *testing.T) {
	cluster := NewCluster([]Node{{Name: "a", Labels: labels{"old": "1"}}, {Name: "b", Labels: labels{"old": "2"}}})
	for old, node := range map[string]string{"1": "a", "2": "b"} {
		table := []schedule.Migration{{From: "old", To: "new", Values: labels{old: "x"}}}
		assert.Equal(t, "kubectl label nodes "+node+" new=x", cluster.relabelCommands(PodRequirements{NodeSelector: labels{"new": "x"}}, table))
	}
}

func TestAShellReadsTheCommandAsMeant(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no POSIX shell")
	}
	const name = `it's "$(echo a)" * ; pool`
	command := NewCluster([]Node{{Name: name, Labels: labels{"old": "x"}}}).relabelCommands(PodRequirements{NodeSelector: labels{"new": "x"}}, migrations)

	words, err := exec.Command(shell, "-c", `kubectl() { printf '%s\n' "$@"; }; `+command).Output()
	require.NoError(t, err)
	assert.Equal(t, "label\nnodes\n"+name+"\nnew=x\n", string(words))
}
