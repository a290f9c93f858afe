package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func TestAccept(t *testing.T) {
	const input = `
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs, labels: {team: a}}, spec: {template: {spec: {containers: [{name: c, image: fluent}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: disks, namespace: ops}, spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata, labels: {team: a}}, scheduling: {nodeSelector: {nodename: edge1}}}
`
	for accept, want := range map[string][]string{
		"{code: daemonset-narrowed}":                                            {"logs", "disks"},
		"{code: overridden}":                                                    nil,
		"{code: daemonset-narrowed, include: [{namespace: ops}]}":               {"disks"},
		"{code: daemonset-narrowed, include: [{labelSelector: team=a}]}":        {"logs"},
		"{code: daemonset-narrowed, include: [{image: fluent}]}":                {"logs"},
		"{code: daemonset-narrowed, include: [{runsOn: disk}]}":                 {"disks"},
		"{code: leftover, include: [{kind: RuntimeClass}]}":                     {"kata"},
		"{code: leftover, include: [{labelSelector: team=a}]}":                  {"kata"},
		"{code: leftover, include: [{labelSelector: team=b}, {image: fluent}]}": nil,
		"{code: leftover}, {code: daemonset-narrowed}":                          {"logs", "disks", "kata"},
	} {
		result := runRequest(t, engine.Request{Config: configFile("{nodeSelector: {pool: a}, accept: [" + accept + "]}"), Strict: true}, input)
		var accepted []string
		for _, f := range result.Findings {
			if f.Accepted() {
				accepted = append(accepted, f.Resource.Name)
			}
		}
		assert.Equal(t, want, accepted, accept)
		assert.Equal(t, len(want) == 3, result.ExitCode == finding.ExitDone, accept)
	}
}

func TestAcceptCoversTheConfigsOwnWarnings(t *testing.T) {
	flags := config.Flags{NodeSelector: []string{"nodename=edge1"}, Accept: []string{"config-migrated,no-match"}}
	result := runRequest(t, engine.Request{Flags: flags, Strict: true}, "")
	assert.Equal(t, "config-migrated no-match", result.codes())
	assert.Equal(t, finding.ExitDone, result.ExitCode)
}

func TestOnlyAWarningCanBeAccepted(t *testing.T) {
	checkPods(t, []podCase{
		{name: "an error", spec: "accept: [{code: conflict}]", codes: "invalid-config", says: "accept[0].code: conflict is an error"},
		{name: "information", spec: "accept: [{code: kept}]", codes: "invalid-config", says: "only information"},
		{name: "a typing error", spec: "accept: [{code: leftovers}]", codes: "invalid-config", says: "leftover"},
		{name: "no code", spec: "accept: [{include: [{name: a}]}]", codes: "invalid-config", says: "is missing"},
	})
}
