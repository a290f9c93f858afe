// Package krm cuts a stream or a ResourceList into resources without parsing it, and joins it again.
package krm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"
	"unsafe"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Limits on the size of all input together, and of one workload.
const (
	MaxInput    = 1 << 30
	MaxWorkload = 16 << 20
)

const byteOrderMark = "\ufeff"

// Stream is one input and the edits to it.
type Stream struct {
	text    string
	splices []yamledit.Splice
	marked  bool
	// order is nil for UTF-8.
	order binary.AppendByteOrder
	// lines is text with "\n" for "\r", if that alone ends any of its lines.
	lines string
}

// Decode reads UTF-8, or UTF-16 with a byte order mark. It shares data, which must not change afterwards.
func Decode(data []byte) (*Stream, error) {
	s := &Stream{}
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		err = errors.New("the file is UTF-32; save it as UTF-8")
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		s.order = binary.LittleEndian
		s.text, err = fromUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		s.order = binary.BigEndian
		s.text, err = fromUTF16(data, binary.BigEndian)
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		err = errors.New("the file is compressed with gzip; unpack it first")
	case bytes.IndexByte(data[:min(len(data), 512)], 0) >= 0:
		err = errors.New("the file has NUL bytes, so it is binary, or UTF-16 without a byte order mark; save it as UTF-8")
	default:
		s.text = unsafe.String(unsafe.SliceData(data), len(data)) // A copy would double the peak memory.
	}
	if err != nil {
		return nil, err
	}
	s.text, s.marked = strings.CutPrefix(s.text, byteOrderMark)
	if strings.Count(s.text, "\r") > strings.Count(s.text, "\r\n") {
		s.lines = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(s.text)
	}
	return s, nil
}

func fromUTF16(data []byte, order binary.ByteOrder) (string, error) {
	damaged := errors.New("the file starts as UTF-16, but is cut short or damaged")
	if len(data)%2 != 0 {
		return "", damaged
	}
	var text strings.Builder
	text.Grow(len(data) / 2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			if i += 2; i == len(data) {
				return "", damaged
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[i:]))); r <= 0xffff {
				return "", damaged
			}
		}
		text.WriteRune(r)
	}
	return text.String(), nil
}

// Text is the input as UTF-8, without a byte order mark.
func (s *Stream) Text() string { return s.text }

// Source is the text to parse: Text, with line ends that YAML parsers know. Offsets are the same in both.
func (s *Stream) Source() string {
	if s.lines != "" {
		return s.lines
	}
	return s.text
}

// Newline is the line end of the first line of Source.
func (s *Stream) Newline() string {
	if end := strings.IndexByte(s.text, '\n'); end > 0 && s.text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// With returns the input with sorted splices on its Source, in place of any that it had.
func (s Stream) With(splices []yamledit.Splice) *Stream {
	if s.splices = splices; s.lines != "" && !strings.Contains(s.text, "\n") {
		s.splices = make([]yamledit.Splice, len(splices))
		for i, splice := range splices {
			s.splices[i] = yamledit.Splice{Start: splice.Start, End: splice.End, Text: strings.ReplaceAll(splice.Text, "\n", "\r")}
		}
	}
	return &s
}

// Splices are the edits to Text.
func (s *Stream) Splices() []yamledit.Splice { return s.splices }

// Changed reports whether there is an edit.
func (s *Stream) Changed() bool { return len(s.splices) > 0 }

// WriteTo writes the result in the input's encoding.
func (s *Stream) WriteTo(w io.Writer) (int64, error) {
	var written int64
	write := func(text string) error {
		if s.order != nil {
			text = s.toUTF16(text)
		}
		n, err := io.WriteString(w, text)
		written += int64(n)
		return err
	}
	if s.marked {
		if err := write(byteOrderMark); err != nil {
			return written, err
		}
	}
	err := s.eachPart(write)
	return written, err
}

// WriteText writes the result as UTF-8, without a byte order mark.
func (s *Stream) WriteText(w io.Writer) error {
	return s.eachPart(func(text string) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (s *Stream) eachPart(write func(string) error) error {
	done := 0
	for _, splice := range s.splices {
		if err := write(s.text[done:splice.Start]); err != nil {
			return err
		}
		if err := write(splice.Text); err != nil {
			return err
		}
		done = splice.End
	}
	return write(s.text[done:])
}

func (s *Stream) toUTF16(text string) string {
	encoded := make([]byte, 0, 2*len(text))
	var units [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			encoded = s.order.AppendUint16(encoded, unit)
		}
	}
	return string(encoded)
}
