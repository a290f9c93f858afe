package diff

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
)

const (
	release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, " +
		"spec: {chart: {spec: {chart: podinfo}}, valuesFrom: [{kind: Secret, name: a}]}}\n---\n"
	values  = release + "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  values.yaml: "
	pod     = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: c\n"
	podJSON = `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p"},"spec":{"containers":[{"name":"c"}]}}`
	podItem = "- apiVersion: v1\n  kind: Pod\n  metadata: {name: p}\n  spec:\n    containers:\n    - name: c\n"
	list    = "apiVersion: v1\nkind: List\nitems:\n"
)

// patchFor is the patch that gives the pods in some data the label pool=blue, and the data after that.
func patchFor(t *testing.T, data []byte) (patch string, want []byte, err error) {
	t.Helper()
	result := engine.Run(engine.Request{Inputs: []engine.Input{{Name: "f", Data: data}}, Flags: config.Flags{NodeSelector: []string{"pool=blue"}}})
	require.Zero(t, result.ExitCode, result.Findings)
	output := result.Outputs[0]
	require.True(t, output.Changed())
	var after, out bytes.Buffer
	_, err = output.WriteTo(&after)
	require.NoError(t, err)

	secrets := secret.NewEdit(secret.Source{Text: output.Source()}, output.Splices())
	prepared, err := NewPatch(File{Path: "f", Data: data, Stream: output, Secrets: secrets})
	if err != nil {
		return "", nil, err
	}
	require.NoError(t, Print(&out, []Patch{prepared}, false))
	return out.String(), after.Bytes(), nil
}

// applyDelta returns the new data, and the bytes of it that the delta itself holds.
func applyDelta(t *testing.T, old, delta []byte) (result, inserted []byte) {
	oldSize, width := binary.Uvarint(delta)
	newSize, nextWidth := binary.Uvarint(delta[width:])
	for steps := delta[width+nextWidth:]; len(steps) > 0; {
		if count := int(steps[0]); count < 0x80 {
			result = append(result, steps[1:1+count]...)
			inserted = append(inserted, steps[1:1+count]...)
			steps = steps[1+count:]
			continue
		}
		offset, length := binary.LittleEndian.Uint32(steps[1:]), binary.LittleEndian.Uint16(steps[5:])
		result = append(result, old[offset:offset+uint32(length)]...)
		steps = steps[7:]
	}
	require.Len(t, old, int(oldSize))
	require.Len(t, result, int(newSize))
	return result, inserted
}

func TestPatchShowsNoSecretAndApplies(t *testing.T) {
	const text, delta = true, false
	for name, test := range map[string]struct {
		input  string
		isText bool
	}{
		"password below":     {values + "|\n    nodeSelector: {disk: ssd}\n    password: swordfish\n", delta},
		"password above":     {values + "|\n    password: swordfish\n    nodeSelector: {disk: ssd}\n", text},
		"added at the end":   {values + "|\n    password: swordfish\n", delta},
		"field between":      {values + "|\n    password: swordfish\n    nodeSelector:\n      pool: red\n      disk: ssd\n    token: swordfish\n", text},
		"comment":            {values + "|\n    nodeSelector: {disk: ssd} # swordfish\n", delta},
		"flow":               {values + "|\n    {password: swordfish, nodeSelector: {disk: ssd}}\n", delta},
		"quoted":             {values + `"nodeSelector: {disk: ssd}\npassword: 'sword,{fish'\nswordfish: x\n"` + "\n", delta},
		"JSON in a string":   {values + `'{"password":"swordfish"}'` + "\n", delta},
		"folded":             {values + ">\n    {password: swordfish,\n    a: b}\n", delta},
		"longer than a copy": {values + "|\n" + strings.Repeat("    # swordfish\n", 9000) + "    password: swordfish\n", delta},
		"JSON": {release + `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},` +
			`"stringData":{"values.yaml":"nodeSelector:\n  disk: ssd\npassword: \"swordfish\"\n"}}`, delta},
		"next document":      {pod + "---\ndata: {a: swordfish}\nkind: Secret\napiVersion: v1\n", text},
		"earlier document":   {"kind: Secret\ndata:\n  a: swordfish\n---\n" + podJSON + "\n", text},
		"broken neighbour":   {pod + "---\ndata: {a: swordfish\nkind: Secret\n", text},
		"next item":          {list + podItem + "- apiVersion: v1\n  data: {a: swordfish}\n  kind: Secret\n", text},
		"next item's data":   {list + podItem + "- data: {a: swordfish}\n  kind: Secret\n", delta},
		"list with anchors":  {list + podItem + "- data: {a: &a swordfish, b: *a}\n  kind: Secret\n", delta},
		"a ResourceList":     {"apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" + podItem + "- {kind: Secret, data: {a: swordfish}}\n", delta},
		"list in one line":   {`{"apiVersion":"v1","kind":"List","items":[` + podJSON + `,{"kind":"Secret","data":{"a":"swordfish"}}]}`, delta},
		"typed list":         {pod + "---\nitems:\n- data: {a: swordfish}\nkind: SecretList\n", text},
		"generator literals": {pod + "---\nsecretGenerator:\n- literals: [a=swordfish]\n", text},
		"patch for a Secret": {pod + "---\npatches:\n- patch: '[{op: add, path: /data/a, value: swordfish}]'\n  target: {kind: Secret}\n", text},
		"among values": {"apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  chart: {spec: {chart: podinfo}}\n" +
			"  values:\n    extraObjects:\n    - kind: Secret\n      data:\n        a: swordfish\n", delta},
	} {
		inUTF16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(test.input)
		require.NoError(t, err)
		for encoding, input := range map[string]string{
			"UTF-8":  test.input,
			"marked": "\ufeff" + strings.ReplaceAll(test.input, "\n", "\r\n"),
			"CR":     strings.ReplaceAll(test.input, "\n", "\r"),
			"UTF-16": inUTF16,
		} {
			t.Run(name+"/"+encoding, func(t *testing.T) {
				patch, want, err := patchFor(t, []byte(input))
				require.NoError(t, err)
				shown, block, isBinary := strings.Cut(patch, "GIT binary patch\n")
				assert.Regexp(t, `pool"?: ?"?blue`, shown)
				assert.NotRegexp(t, "sword|fish|password", shown)
				require.Equal(t, !test.isText || encoding == "CR" || encoding == "UTF-16", isBinary, patch)
				if !isBinary {
					assert.Equal(t, string(want), apply(t, input, patch))
					return
				}
				form, rows, _ := strings.Cut(block, "\n")
				require.Contains(t, form, "delta ")
				got, inserted := applyDelta(t, []byte(input), unpack(t, rows))
				assert.Equal(t, string(want), string(got))
				assert.NotRegexp(t, `sword|fish|password|,\{`, strings.ReplaceAll(string(inserted), "\x00", ""))
			})
		}
	}
}

func TestReferenceToASecretIsShown(t *testing.T) {
	patch, _, err := patchFor(t, []byte(strings.Replace(release, "kind: Secret,", "kind: Secret, optional: true,", 1)+pod))
	require.NoError(t, err)
	assert.NotContains(t, patch, "binary")
	assert.Contains(t, patch, "   containers:\n")
}

func TestEscapeThatIsSpelledAnewGetsNoPatch(t *testing.T) {
	_, _, err := patchFor(t, []byte(values+`"a: b\npassword: sword\u0026fish\n"`+"\n"))
	assert.ErrorIs(t, err, ErrShowsSecret)
}
