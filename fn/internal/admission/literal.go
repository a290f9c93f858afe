package admission

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// quote makes a CEL string of any text. It is one line of ASCII, so it is safe in YAML too. Go's escapes are also CEL's.
func quote(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return "'" + strings.NewReplacer("'", `\'`, "@", `\x40`).Replace(quoted[1:len(quoted)-1]) + "'"
}

// literal spells a value in CEL, with the fields that it has in JSON.
func literal(value any) (string, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var data any
	if err := decoder.Decode(&data); err != nil {
		return "", err
	}
	text, _ := spell(data)
	return text, nil
}

// spell also returns the type that CEL gives the literal.
func spell(data any) (text, celType string) {
	switch data := data.(type) {
	case nil: // Only a list without items is encoded so.
		return "[]", "list()"
	case string:
		return quote(data), "string"
	case []any:
		items, itemType := spellAll(data)
		return "[" + strings.Join(items, ",\n") + "]", "list(" + itemType + ")"
	case map[string]any:
		keys := slices.Sorted(maps.Keys(data))
		var values []any
		for _, key := range keys {
			values = append(values, data[key])
		}
		entries, valueType := spellAll(values)
		for i, key := range keys {
			entries[i] = quote(key) + ": " + entries[i]
		}
		return "{" + strings.Join(entries, ",\n") + "}", "map(" + valueType + ")"
	default:
		return fmt.Sprint(data), fmt.Sprintf("%T", data)
	}
}

// spellAll gives the items of one literal one type, as the API server demands.
func spellAll(items []any) (texts []string, celType string) {
	types := map[string]bool{}
	for _, item := range items {
		var text string
		text, celType = spell(item)
		texts = append(texts, text)
		types[celType] = true
	}
	if len(types) < 2 {
		return texts, celType
	}
	for i, text := range texts {
		texts[i] = "dyn(" + text + ")"
	}
	return texts, "dyn"
}

// scalar spells an expression as a YAML string. A parser joins its lines again.
func scalar(expression string) string {
	var lines []string
	for line := range strings.Lines(expression) {
		quoted := strconv.Quote(strings.TrimSuffix(line, "\n"))
		lines = append(lines, quoted[1:len(quoted)-1])
	}
	return `"` + strings.Join(lines, "\n      ") + `"`
}
