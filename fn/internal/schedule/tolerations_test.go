package schedule

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		broad, narrow string
		want          bool
	}{
		{"operator: Exists", "key: a, value: b, effect: NoSchedule", true},
		{"key: a, operator: Exists", "key: a, operator: Gt, value: '5'", true},
		{"key: a, operator: Exists", "key: b, operator: Exists", false},
		{"key: a, value: b", "key: a, operator: Equal, value: b, effect: NoExecute", true},
		{"key: a, value: b, effect: NoSchedule", "key: a, value: b", false},
		{"key: a", "key: a, operator: Exists", false},
		{"key: a, operator: Gt, value: '5'", "key: a, operator: Gt, value: '5'", true},
		{"key: a, operator: Gt, value: '5'", "key: a, value: '5'", false},
		{"key: a, value: '5'", "key: a, operator: Lt, value: '5'", false},
		{"key: a, tolerationSeconds: 9", "key: a, tolerationSeconds: 5", true},
		{"key: a, tolerationSeconds: 5", "key: a, tolerationSeconds: 9", false},
		{"key: a, tolerationSeconds: 5", "key: a", false},
	} {
		var broad, narrow corev1.Toleration
		require.NoError(t, yaml.Unmarshal([]byte("{"+c.broad+"}"), &broad))
		require.NoError(t, yaml.Unmarshal([]byte("{"+c.narrow+"}"), &narrow))
		assert.Equal(t, c.want, lastsAsLong(broad, narrow), "%+v", c)
	}
}
