package cli

import (
	"bytes"
	"encoding/json"
	"io"
)

// jsonLine is JSON text in the making.
type jsonLine struct{ bytes.Buffer }

// encode appends a value. It leaves "<stdin>" readable, which json.Marshal would escape.
func (l *jsonLine) encode(value any) error {
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	l.Truncate(l.Len() - len("\n"))
	return nil
}

// writeJSONList writes {"key": [...]} with an item on each line. It holds few items at a time, as
// the whole can be many times the size of the input.
func writeJSONList(out io.Writer, key string, count int, item func(line *jsonLine, i int) error) error {
	var text jsonLine
	text.WriteString(`{"` + key + `": [`)
	for i := range count {
		text.WriteString("\n  ")
		if err := item(&text, i); err != nil {
			return err
		}
		if i < count-1 {
			text.WriteByte(',')
		} else {
			text.WriteByte('\n')
		}
		if text.Len() >= outputBuffer {
			if _, err := text.WriteTo(out); err != nil {
				return err
			}
		}
	}
	text.WriteString("]}\n")
	_, err := text.WriteTo(out)
	return err
}
