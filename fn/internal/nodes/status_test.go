package nodes

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	listHead = "apiVersion: v1\nkind: List\nitems:\n"
	nodeItem = "- apiVersion: v1\n  kind: Node\n"
)

func TestWithoutStatuses(t *testing.T) {
	const images = "    images:\n    - message: |\n        a\n\n        b\n      phase: b\n"
	const read = "    allocatable:\n      cpu: 1\n    phase: Running\n"
	const status = "  status:\n" + images
	const spec = "  spec:\n    taints: []\n"
	const noList = "metadata:\n" + status
	const furtherIn = listHead + nodeItem + "  status:\n      allocatable: {cpu: 1}\n"
	for text, want := range map[string]string{
		listHead + nodeItem + status + spec + nodeItem + status: listHead + nodeItem + "  status:\n" + spec + nodeItem + "  status:\n",
		listHead + nodeItem + status + read + images:            listHead + nodeItem + "  status:\n" + read,
		listHead + nodeItem + noList:                            listHead + nodeItem + noList,
		noList:                                                  noList,
		furtherIn:                                               furtherIn,
	} {
		assert.Equal(t, want, string(withoutStatuses([]byte(text))))
	}
}

func TestANodeHasWhatItCanAllocate(t *testing.T) {
	const status = "  status:\n    allocatable:\n      cpu: 3920m\n      pods: \"58\"\n    capacity:\n      cpu: \"4\"\n"
	cluster := clusterOf(t, listHead+nodeItem+"  metadata: {name: a}\n"+status+nodeItem+"  metadata: {name: b}\n")
	assert.Equal(t, "3920m", cluster.nodes[0].Allocatable.Cpu().String())
	assert.Equal(t, "58", cluster.nodes[0].Allocatable.Pods().String())
	assert.Nil(t, cluster.nodes[1].Allocatable)
}

func TestADroppedStatusChangesNoAnswer(t *testing.T) {
	const first = listHead + nodeItem + "  metadata: {name: a}\n  status:\n    labels: &shared {team: x}\n" + nodeItem
	cluster := clusterOf(t, first+"  metadata: {name: b, labels: *shared}\n")
	assert.Equal(t, "b", fitting(t, cluster, "nodeSelector: {team: x}"))

	_, err := Read([]byte(first + "  metadata: name: b\n"))
	assert.ErrorContains(t, err, "line 11:")
}
