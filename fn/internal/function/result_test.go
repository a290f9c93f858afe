package function

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func TestAResultIsSpelledAsTheSDKSpellsIt(t *testing.T) {
	full := finding.New(finding.Overridden, "on: \"a\"").In("a.yaml")
	full.Resource = finding.Resource{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "web"}
	full.Component = "server"
	full.Field = "spec"
	for _, f := range []finding.Finding{full, finding.New(finding.NoMatch, "bare").In("<stdin>")} {
		result := Result(f, "<stdin>")
		want, err := json.Marshal(result)
		require.NoError(t, err)
		assert.JSONEq(t, string(want), spell(result, true))
	}
}
