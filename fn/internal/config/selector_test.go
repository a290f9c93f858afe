package config

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

type labelSet = map[string]string

func selectorOf(t *testing.T, fields string) *policy.Selector {
	t.Helper()
	return &mustLoad(t, withSpec("{include: [{"+fields+"}]}"), Flags{}).Scope.Include[0]
}

func TestSelectorFields(t *testing.T) {
	subject := &policy.Subject{
		Group: "apps", Version: "v1", Kind: "Deployment", Name: "web", Namespace: "shop", Component: "server", OS: "linux",
		Labels: labelSet{"tier": "front"}, Annotations: labelSet{"owner": "a team"}, PodLabels: labelSet{"app": "web"},
		Images: []string{"nginx:1", "ml/trainer:2"}, Requests: []string{"cpu", "nvidia.com/gpu"},
	}
	for fields, want := range map[string]policy.Verdict{
		``:                                      policy.Yes,
		`group: apps, version: 'v\d'`:           policy.Yes,
		`group: ""`:                             policy.No,
		`version: v2`:                           policy.No,
		`kind: Job|Deployment`:                  policy.Yes,
		`kind: Deploy|ment`:                     policy.No,
		`name: we`:                              policy.No,
		`name: w.b, namespace: shop`:            policy.Yes,
		`name: web, namespace: default`:         policy.No,
		`component: server, os: linux`:          policy.Yes,
		`component: client`:                     policy.No,
		`os: windows`:                           policy.No,
		`labelSelector: "tier in (front,back)"`: policy.Yes,
		`labelSelector: app=web`:                policy.No,
		`podLabelSelector: "app=web,!canary"`:   policy.Yes,
		`podLabelSelector: "app,app!=web"`:      policy.No,
		`annotationSelector: owner`:             policy.Yes,
		`annotationSelector: tier`:              policy.No,
		`image: ".*/trainer:.*"`:                policy.Yes,
		`image: nginx`:                          policy.No,
		`requests: nvidia.com/gpu`:              policy.Yes,
		`requests: memory`:                      policy.No,
	} {
		assert.Equal(t, want, selectorOf(t, fields).Match(subject), fields)
	}
	assert.Equal(t, policy.Yes, selectorOf(t, `group: ""`).Match(&policy.Subject{Kind: "Pod"}))
	assert.Equal(t, policy.No, selectorOf(t, `image: ".*"`).Match(&policy.Subject{}))
}

func TestNamespace(t *testing.T) {
	subject := &policy.Subject{Kind: "Job"}
	assert.Equal(t, policy.Yes, selectorOf(t, `namespace: default`).Match(subject))

	shop := selectorOf(t, `namespace: shop, kind: Job`)
	assert.True(t, shop.NamesNamespace())
	assert.Equal(t, policy.No, shop.Match(subject))
	assert.Equal(t, policy.Yes, shop.MatchButNamespace(subject))
	assert.Equal(t, policy.No, shop.MatchButNamespace(&policy.Subject{Kind: "Pod"}))
	assert.False(t, selectorOf(t, `kind: Job`).NamesNamespace())
}

func TestMaybeOnlyWhereAnUnknownDecides(t *testing.T) {
	unknownValue, moreKeys := policy.Subject{Labels: labelSet{"a": policy.Unknown}}, policy.Subject{Labels: labelSet{"b": "1", policy.Unknown: ""}}
	for _, test := range []struct {
		fields  string
		subject policy.Subject
		want    policy.Verdict
	}{
		{`name: web`, policy.Subject{Name: policy.Unknown}, policy.Maybe},
		{`name: ".*"`, policy.Subject{Name: policy.Unknown}, policy.Yes},
		{`kind: Job`, policy.Subject{Kind: "Job", Name: policy.Unknown}, policy.Yes},
		{`kind: Job, name: web`, policy.Subject{Kind: "Pod", Name: policy.Unknown}, policy.No},
		{`namespace: shop`, policy.Subject{Namespace: policy.Unknown}, policy.Maybe},
		{`namespace: shop, labelSelector: a`, policy.Subject{Namespace: policy.Unknown}, policy.No},
		{`os: linux`, policy.Subject{OS: policy.Unknown}, policy.Maybe},
		{`image: nginx`, policy.Subject{Images: []string{policy.Unknown, "redis"}}, policy.Maybe},
		{`image: nginx`, policy.Subject{Images: []string{policy.Unknown, "nginx"}}, policy.Yes},
		{`labelSelector: a`, unknownValue, policy.Yes},
		{`labelSelector: "!a"`, unknownValue, policy.No},
		{`labelSelector: a=1`, unknownValue, policy.Maybe},
		{`labelSelector: a!=1`, unknownValue, policy.Maybe},
		{`labelSelector: "a=1,a=2"`, unknownValue, policy.No},
		{`labelSelector: "a=1,b"`, unknownValue, policy.No},
		{`labelSelector: "a>1,a!=2"`, unknownValue, policy.Maybe},
		{`labelSelector: "a>1,a<2"`, unknownValue, policy.No},
		{`labelSelector: a`, moreKeys, policy.Maybe},
		{`labelSelector: "!a"`, moreKeys, policy.Maybe},
		{`labelSelector: a!=1`, moreKeys, policy.Maybe},
		{`labelSelector: "a,!a"`, moreKeys, policy.No},
		{`labelSelector: b=1`, moreKeys, policy.Yes},
		{`labelSelector: "a,b=2"`, moreKeys, policy.No},
	} {
		assert.Equal(t, test.want, selectorOf(t, test.fields).Match(&test.subject), test.fields)
	}
}
