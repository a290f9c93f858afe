package engine

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// loadNodes returns the nodes of the request and the config, or nil if neither has any. Each finding is an error.
func loadNodes(request Request, loaded *config.Config) (*nodes.Cluster, []finding.Finding) {
	known := loaded.Nodes
	if request.Nodes != nil {
		read, err := nodes.Read(request.Nodes.Data)
		if err != nil {
			return nil, []finding.Finding{finding.New(finding.InvalidInput, "%v", err).In(request.Nodes.Name)}
		}
		known = withNodes(known, read)
	}
	if len(known) == 0 {
		return nil, nil
	}
	return nodes.NewCluster(known), nil
}

// withNodes adds the nodes of --nodes to the config's. Like any flag, it wins.
func withNodes(configured, read []nodes.Node) []nodes.Node {
	names := make(map[string]bool, len(read))
	for _, node := range read {
		names[node.Name] = true
	}
	return append(read, slices.DeleteFunc(slices.Clone(configured), func(node nodes.Node) bool { return names[node.Name] })...)
}
