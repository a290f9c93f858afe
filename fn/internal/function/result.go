package function

import (
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Result writes a finding as the KRM functions specification has it, on one line of YAML or JSON.
// unnamed is what findings call an input that is no file of the host's.
//
// The kpt SDK's own encoder is many times slower, leaves "on" unquoted, and leaves out an index of 0.
func Result(f finding.Finding, unnamed string, asJSON bool) string {
	l := line{asJSON: asJSON}
	l.Grow(256) // Enough for most results.
	l.open("", "message", f.Message, "severity", string(f.Severity))
	// The specification requires these three in a reference. A resource without them is named in a tag.
	r, inTag := f.Resource, ""
	if r.APIVersion != "" && r.Kind != "" && r.Name != "" {
		l.open("resourceRef", "apiVersion", r.APIVersion, "kind", r.Kind, "name", r.Name, "namespace", r.Namespace).close()
	} else if r.Kind != "" {
		inTag = r.String()
	}
	if f.Field != "" {
		l.open("field", "path", f.Field).close()
	}
	if f.File != "" && f.File != unnamed {
		l.open("file", "path", f.File)
		if r.Ordinal > 0 {
			l.key("index")
			l.WriteString(strconv.Itoa(r.Ordinal - 1))
		}
		l.close()
	}
	l.open("tags", "code", string(f.Code), "component", f.Component, "resource", inTag).close()
	l.close()
	return l.String()
}

// line writes mappings of strings. To make nodes of them first would cost a fifth of a run.
type line struct {
	strings.Builder
	asJSON bool
}

// open starts a mapping, under a key unless that is "". It adds keys and values in turn, less the empty values.
func (l *line) open(key string, pairs ...string) *line {
	if key != "" {
		l.key(key)
	}
	l.WriteByte('{')
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			l.key(pairs[i])
			l.WriteString(yamledit.Quote(pairs[i+1], l.asJSON))
		}
	}
	return l
}

func (l *line) close() { l.WriteByte('}') }

// key takes a word that needs no quotes in YAML.
func (l *line) key(name string) {
	comma, quote, colon := ", ", "", ": "
	if l.asJSON {
		comma, quote, colon = ",", `"`, `":`
	}
	if strings.HasSuffix(l.String(), "{") {
		comma = ""
	}
	for _, part := range [...]string{comma, quote, name, colon} {
		l.WriteString(part)
	}
}
