package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// names are the values of --priority-class, --scheduler-name and --runtime-class.
type names = [len(NameFlags)]string

func withData(data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: function-input}\ndata: {" + data + "}\n"
}

func TestFlagsAndConfigMapSayTheSame(t *testing.T) {
	const tolerations = "a=b:NoSchedule, c:NoExecute,d,e=f,g=:NoSchedule"
	for _, config := range []*Config{
		mustLoad(t, withData(`nodeSelector: "pool=a,example.com/role=", tolerations: "`+tolerations+`", priorityClassName: low,
  schedulerName: volcano, runtimeClassName: gvisor, onConflict: fail, migrate: karpenter, keepNodename: "true"`), Flags{}),
		mustLoad(t, "", Flags{
			NodeSelector: []string{"pool=a", "example.com/role="}, Tolerations: []string{tolerations},
			Names: names{"low", "volcano", "gvisor"}, OnConflict: "fail", Migrate: []string{"karpenter"}, KeepNodename: true,
		}),
	} {
		assert.Equal(t, schedule.Constraints{
			NodeSelector: map[string]string{"pool": "a", "example.com/role": ""},
			Tolerations: []corev1.Toleration{
				{Key: "a", Operator: "Equal", Value: "b", Effect: "NoSchedule"},
				{Key: "c", Operator: "Exists", Effect: "NoExecute"},
				{Key: "d", Operator: "Exists"},
				{Key: "e", Operator: "Equal", Value: "f"},
				{Key: "g", Operator: "Equal", Effect: "NoSchedule"},
			},
			PriorityClassName: "low", SchedulerName: "volcano", RuntimeClassName: "gvisor",
		}, config.Base.Constraints)
		assert.Equal(t, schedule.Fail, config.OnConflict)
		assert.Equal(t, map[string]string{"karpenter.sh/provisioner-name": "karpenter.sh/nodepool"}, targets(config.Migrations.Labels))
	}
}

func TestKeepNodenameMayBeQuotedOrNot(t *testing.T) {
	for value, migrations := range map[string]int{`true`: 0, `"true"`: 0, `false`: 1, `"false"`: 1} {
		assert.Len(t, mustLoad(t, withData("keepNodename: "+value), Flags{}).Migrations.Labels, migrations, value)
	}
}

func TestFlagsAddToTheConfigAndWin(t *testing.T) {
	config := mustLoad(t, withSpec(`
  nodeSelector: {pool: a, disk: ssd}
  tolerations: [{key: spot, value: "1", effect: NoExecute, tolerationSeconds: 30}, {key: gpu}]
  priorityClassName: low
  schedulerName: volcano
  onConflict: keep
  migrate: {nodename: true}`), Flags{
		NodeSelector: []string{"pool=b"}, Tolerations: []string{"new", "spot=1:NoExecute"},
		Names: names{0: "high"}, OnConflict: "fail", KeepNodename: true, Track: true, Check: true,
	})

	assert.Equal(t, schedule.Constraints{
		NodeSelector: map[string]string{"pool": "b", "disk": "ssd"},
		Tolerations: []corev1.Toleration{
			{Key: "spot", Operator: "Equal", Value: "1", Effect: "NoExecute"}, {Key: "gpu"}, {Key: "new", Operator: "Exists"},
		},
		PriorityClassName: "high", SchedulerName: "volcano",
	}, config.Base.Constraints)
	assert.Equal(t, schedule.Fail, config.OnConflict)
	assert.Empty(t, config.Migrations.Labels)
	assert.True(t, config.Track)
	assert.True(t, config.Check)
}

func TestAFaultInAFlagNamesTheFlag(t *testing.T) {
	for _, test := range []struct {
		flags        Flags
		field, words string
	}{
		{Flags{NodeSelector: []string{"pool"}}, "--node-selector", "key=value"},
		{Flags{NodeSelector: []string{"a b=c"}}, "--node-selector", "no valid label key"},
		{Flags{NodeSelector: []string{"a=b=c"}}, "--node-selector", "no valid label value"},
		{Flags{NodeSelector: []string{"a=b", "a=c"}}, "--node-selector", `in "a=c": contradicts a=b`},
		{Flags{Tolerations: []string{"a=b:Never"}}, "--toleration", `in "a=b:Never": "Never" is no effect`},
		{Flags{Tolerations: []string{":NoSchedule"}}, "--toleration", "key is missing"},
		{Flags{Names: names{0: "High"}}, "--priority-class", "no valid"},
		{Flags{Names: names{2: "a_b"}}, "--runtime-class", "no valid"},
		{Flags{Migrate: []string{"karpenter,beta"}}, "--migrate", "beta-labels"},
	} {
		t.Run(test.field, func(t *testing.T) { assertFaults(t, withSpec("{}"), test.flags, fault{test.field, test.words}) })
	}
}

func TestAFlagDoesNotHideTheFaultThatItReplaces(t *testing.T) {
	assertFaults(t, withSpec(`{priorityClassName: Low}`), Flags{Names: names{0: "high"}}, fault{"spec.priorityClassName", "Low"})
}

func TestConfigMapFaults(t *testing.T) {
	for _, test := range []struct{ data, field, words string }{
		{`toleration: a`, "data.toleration", `did you mean "tolerations"`},
		{`nodeSelector: {a: b}`, "data.nodeSelector", "must be a string"},
		{`nodeSelector: "a=b,c"`, "data.nodeSelector", `in "c"`},
		{`tolerations: "a:Soon"`, "data.tolerations", "no effect"},
		{`priorityClassName: 1`, "data.priorityClassName", "quote it"},
		{`keepNodename: maybe`, "data.keepNodename", `"true" or "false"`},
	} {
		t.Run(test.data, func(t *testing.T) { assertFaults(t, withData(test.data), Flags{}, fault{test.field, test.words}) })
	}
}

func TestANodeSelectorFlagWinsOverAffinityAndOldLabels(t *testing.T) {
	spec := `{nodeSelector: {nodetype: web, kubernetes.io/os: linux}, ` +
		affinityOf(`{matchExpressions: [{key: zone, operator: In, values: [z1]}]}`) + `}`
	config, findings := load(t, withSpec(spec), Flags{NodeSelector: []string{"zone=z2,nodename=db1,kubernetes.io/os=windows"}})

	require.Len(t, findings, 1)
	assert.Equal(t, finding.ConfigMigrated, findings[0].Code)
	assert.Equal(t, "--node-selector", findings[0].Field)
	assert.Equal(t, schedule.Constraints{
		NodeSelector: map[string]string{"zone": "z2", "nodetype": "db", "kubernetes.io/os": "windows"},
	}, config.Base.Constraints)
}

func TestAConfigMapsWarningNamesItsKey(t *testing.T) {
	config, findings := load(t, withData(`nodeSelector: nodename=db1`), Flags{})
	require.Len(t, findings, 1)
	assert.Equal(t, "data.nodeSelector", findings[0].Field)
	assert.Empty(t, config.Spelled)
}

func TestEveryNameHasAFlag(t *testing.T) {
	var flagged schedule.Fields
	for _, name := range NameFlags {
		flagged |= name.Field.Set()
	}
	for field := range schedule.Constrainable.All() {
		assert.Equal(t, field.Shape() == schedule.TextShape, flagged.Has(field), field.String())
	}
}
