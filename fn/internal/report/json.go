package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// jsonReport is the default format of --report.
type jsonReport struct{}

func (jsonReport) write(out *bufio.Writer, result *Result) error {
	return writeJSONList(out, "findings", result.Findings, func(line *jsonLine, f *finding.Finding) error { return line.encode(f) })
}

// IsEarlier reports whether a file is from an earlier --report, in either format, also after a tool has laid it out anew.
func IsEarlier(content []byte) bool {
	var report struct {
		Findings []finding.Finding `json:"findings"`
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&report)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		// A run that was killed, or met a full disk, has left only the start.
		return bytes.HasPrefix(content, []byte(`{"findings": [`)) || isOurSARIF(content)
	}
	isAll := len(bytes.TrimSpace(content[decoder.InputOffset():])) == 0
	return err == nil && report.Findings != nil && isAll || isOurSARIF(content)
}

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

// writeJSONList writes {"key": [...]} with an item on each line. It holds one item at a time, as
// the whole can be many times the size of the input.
func writeJSONList[T any](out *bufio.Writer, key string, items []T, encode func(*jsonLine, *T) error) error {
	var line jsonLine
	line.WriteString(`{"` + key + `": [`)
	for i := range items {
		line.WriteString("\n  ")
		if err := encode(&line, &items[i]); err != nil {
			return err
		}
		if i < len(items)-1 {
			line.WriteByte(',')
		} else {
			line.WriteByte('\n')
		}
		_, _ = line.WriteTo(out)
	}
	line.WriteString("]}\n")
	_, err := line.WriteTo(out)
	return err
}
