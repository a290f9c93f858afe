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
	const status = "  status:\n    images:\n    - names: [a]\n"
	const spec = "  spec:\n    taints: []\n"
	const noList = "metadata:\n" + status
	for text, want := range map[string]string{
		listHead + nodeItem + status + spec + nodeItem + status: listHead + nodeItem + "  status:\n" + spec + nodeItem + "  status:\n",
		listHead + nodeItem + noList:                            listHead + nodeItem + noList,
		noList:                                                  noList,
	} {
		assert.Equal(t, want, string(withoutStatuses([]byte(text))))
	}
}

func TestADroppedStatusChangesNoAnswer(t *testing.T) {
	const first = listHead + nodeItem + "  metadata: {name: a}\n  status:\n    labels: &shared {team: x}\n" + nodeItem
	cluster := clusterOf(t, first+"  metadata: {name: b, labels: *shared}\n")
	assert.Equal(t, "b", fitting(t, cluster, "nodeSelector: {team: x}"))

	_, err := Read([]byte(first + "  metadata: name: b\n"))
	assert.ErrorContains(t, err, "line 11:")
}
