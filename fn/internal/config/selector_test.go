package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

type labelSet = map[string]string

func selectorOf(t *testing.T, fields string) *Selector {
	t.Helper()
	return &mustLoad(t, withSpec("{include: [{"+fields+"}]}"), Flags{}).Scope.Include[0]
}

func TestSelectorFields(t *testing.T) {
	subject := &Subject{
		Group: "apps", Version: "v1", Kind: "Deployment", Name: "web", Namespace: "shop", Component: "server", OS: "linux",
		Labels: labelSet{"tier": "front"}, Annotations: labelSet{"owner": "a team"}, PodLabels: labelSet{"app": "web"},
		Images: []string{"nginx:1", "ml/trainer:2"}, Requests: []string{"cpu", "nvidia.com/gpu"},
	}
	for fields, want := range map[string]Verdict{
		``:                                      Yes,
		`group: apps, version: 'v\d'`:           Yes,
		`group: ""`:                             No,
		`version: v2`:                           No,
		`kind: Job|Deployment`:                  Yes,
		`kind: Deploy|ment`:                     No,
		`name: we`:                              No,
		`name: w.b, namespace: shop`:            Yes,
		`name: web, namespace: default`:         No,
		`component: server, os: linux`:          Yes,
		`component: client`:                     No,
		`os: windows`:                           No,
		`labelSelector: "tier in (front,back)"`: Yes,
		`labelSelector: app=web`:                No,
		`podLabelSelector: "app=web,!canary"`:   Yes,
		`podLabelSelector: "app,app!=web"`:      No,
		`annotationSelector: owner`:             Yes,
		`annotationSelector: tier`:              No,
		`image: ".*/trainer:.*"`:                Yes,
		`image: nginx`:                          No,
		`requests: nvidia.com/gpu`:              Yes,
		`requests: memory`:                      No,
	} {
		assert.Equal(t, want, selectorOf(t, fields).Match(subject), fields)
	}
	assert.Equal(t, Yes, selectorOf(t, `group: ""`).Match(&Subject{Kind: "Pod"}))
	assert.Equal(t, No, selectorOf(t, `image: ".*"`).Match(&Subject{}))
}

func TestNamespace(t *testing.T) {
	subject := &Subject{Kind: "Job"}
	assert.Equal(t, Yes, selectorOf(t, `namespace: default`).Match(subject))

	shop := selectorOf(t, `namespace: shop, kind: Job`)
	assert.True(t, shop.NamesNamespace())
	assert.Equal(t, No, shop.Match(subject))
	assert.Equal(t, Yes, shop.MatchButNamespace(subject))
	assert.Equal(t, No, shop.MatchButNamespace(&Subject{Kind: "Pod"}))
	assert.False(t, selectorOf(t, `kind: Job`).NamesNamespace())
}

func TestMaybeOnlyWhereAnUnknownDecides(t *testing.T) {
	unknownValue, moreKeys := Subject{Labels: labelSet{"a": Unknown}}, Subject{Labels: labelSet{"b": "1", Unknown: ""}}
	for _, test := range []struct {
		fields  string
		subject Subject
		want    Verdict
	}{
		{`name: web`, Subject{Name: Unknown}, Maybe},
		{`name: ".*"`, Subject{Name: Unknown}, Yes},
		{`kind: Job`, Subject{Kind: "Job", Name: Unknown}, Yes},
		{`kind: Job, name: web`, Subject{Kind: "Pod", Name: Unknown}, No},
		{`namespace: shop`, Subject{Namespace: Unknown}, Maybe},
		{`namespace: shop, labelSelector: a`, Subject{Namespace: Unknown}, No},
		{`os: linux`, Subject{OS: Unknown}, Maybe},
		{`image: nginx`, Subject{Images: []string{Unknown, "redis"}}, Maybe},
		{`image: nginx`, Subject{Images: []string{Unknown, "nginx"}}, Yes},
		{`labelSelector: a`, unknownValue, Yes},
		{`labelSelector: "!a"`, unknownValue, No},
		{`labelSelector: a=1`, unknownValue, Maybe},
		{`labelSelector: a!=1`, unknownValue, Maybe},
		{`labelSelector: "a=1,a=2"`, unknownValue, No},
		{`labelSelector: "a=1,b"`, unknownValue, No},
		{`labelSelector: "a>1,a!=2"`, unknownValue, Maybe},
		{`labelSelector: "a>1,a<2"`, unknownValue, No},
		{`labelSelector: a`, moreKeys, Maybe},
		{`labelSelector: "!a"`, moreKeys, Maybe},
		{`labelSelector: a!=1`, moreKeys, Maybe},
		{`labelSelector: "a,!a"`, moreKeys, No},
		{`labelSelector: b=1`, moreKeys, Yes},
		{`labelSelector: "a,b=2"`, moreKeys, No},
	} {
		assert.Equal(t, test.want, selectorOf(t, test.fields).Match(&test.subject), test.fields)
	}
}
