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
	return writeJSONList(out, "findings", result.Findings, func(line *jsonLine, f finding.Finding) error { return line.encode(f) })
}

// ReadFindings reads a JSON report, also after a tool has laid it out anew.
func ReadFindings(content []byte) ([]finding.Finding, error) {
	var report struct {
		Findings []finding.Finding `json:"findings"`
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&report)
	switch {
	case err != nil:
		return nil, err
	case report.Findings == nil:
		return nil, errors.New("it has no list of findings")
	case len(bytes.TrimSpace(content[decoder.InputOffset():])) > 0:
		return nil, errors.New("it goes on after the findings")
	default:
		return report.Findings, nil
	}
}

// IsEarlier reports whether a file is from an earlier --report, in any format.
func IsEarlier(content []byte) bool {
	_, err := ReadFindings(content)
	// A run that was killed, or met a full disk, has left only the start.
	isCutOff := errors.Is(err, io.ErrUnexpectedEOF) && bytes.HasPrefix(content, []byte(`{"findings": [`))
	return err == nil || isCutOff || isOurSARIF(content) || bytes.HasPrefix(content, []byte(markdownMark))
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
func writeJSONList[T any](out *bufio.Writer, key string, items []T, encode func(*jsonLine, T) error) error {
	var line jsonLine
	line.WriteString(`{"` + key + `": [`)
	for i := range items {
		line.WriteString("\n  ")
		if err := encode(&line, items[i]); err != nil {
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
