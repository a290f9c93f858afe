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
	full.Resource = finding.Resource{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "web", Ordinal: 3}
	full.Component = "server"
	full.Field = "spec"
	nameless := finding.New(finding.Templated, "text")
	nameless.Resource = finding.Resource{APIVersion: "v1", Kind: "Pod"}
	for _, f := range []finding.Finding{full, nameless, finding.New(finding.NoMatch, "bare").In("<stdin>")} {
		want, err := json.Marshal(Result(f, "<stdin>"))
		require.NoError(t, err)
		assert.JSONEq(t, string(want), spell(f, "<stdin>", true))
	}
}
