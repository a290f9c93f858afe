package render

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"
)

// certificate has the fields that templates read from the result of genCA and its kin.
type certificate struct{ Cert, Key string }

// deterministicFunctions replace the functions whose result differs from call to call. Theirs depends only on the revision.
// That also spares the making of keys, which takes far longer than all the rest of a rendering.
func deterministicFunctions(revision int) template.FuncMap {
	digit := strconv.Itoa(revision)
	letter := string(rune('a' + revision))
	run := func(character string) func(int) string {
		return func(length int) string { return strings.Repeat(character, min(max(length, 0), maxSteps)) }
	}
	secret := func(...any) string { return run(letter)(32) }
	signed := func(...any) certificate { return certificate{Cert: secret(), Key: secret()} }
	return template.FuncMap{
		"now": func() time.Time {
			return time.Date(2025+revision, time.Month(revision), revision, revision, revision, revision, 0, time.UTC)
		},
		"ago":          func(any) string { return digit + "s" },
		"randAlpha":    run(letter),
		"randAlphaNum": run(letter),
		"randAscii":    run(letter),
		"randNumeric":  run(digit),
		"randBytes":    func(length int) string { return base64.StdEncoding.EncodeToString([]byte(run(letter)(length))) },
		"randInt":      func(low, high int) int { return low + revision%max(high-low, 1) },
		"shuffle":      func(text string) string { return text },
		"uuidv4":       func() string { return fmt.Sprintf("%[1]s-0000-4000-8000-0000%[1]s", run(letter)(8)) },

		"bcrypt":                   secret,
		"htpasswd":                 secret,
		"encryptAES":               secret,
		"derivePassword":           secret,
		"genPrivateKey":            secret,
		"buildCustomCert":          signed,
		"genCA":                    signed,
		"genCAWithKey":             signed,
		"genSelfSignedCert":        signed,
		"genSelfSignedCertWithKey": signed,
		"genSignedCert":            signed,
		"genSignedCertWithKey":     signed,

		"keys":   sortedKeys,
		"values": valuesByKey,
	}
}

func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func valuesByKey(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}
