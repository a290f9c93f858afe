// Package krm cuts a stream or a ResourceList into resources without parsing it, and joins it again.
package krm

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Limits on the size of all input together, of one dump of a cluster, of one workload, and of one that only kyaml
// can read. That takes up to 400 times a text's size in memory.
const (
	MaxInput           = 1 << 30
	MaxDump            = 4 << 30
	MaxWorkload        = 16 << 20
	MaxUnusualWorkload = 4 << 20
)

const byteOrderMark = "\ufeff"

// Stream is one input and the edits to it.
type Stream struct {
	text    string
	splices []yamledit.Splice
	marked  bool
	// utf16 is nil for UTF-8.
	utf16 encoding.Encoding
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
		err = s.decodeUTF16(data, unicode.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		err = s.decodeUTF16(data, unicode.BigEndian)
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
	if returns := strings.Count(s.text, "\r"); returns > 0 && returns > strings.Count(s.text, "\r\n") {
		s.lines = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(s.text)
	}
	return s, nil
}

func (s *Stream) decodeUTF16(data []byte, order unicode.Endianness) error {
	s.utf16 = unicode.UTF16(order, unicode.IgnoreBOM)
	text, err := s.utf16.NewDecoder().Bytes(data)
	if err != nil {
		return err
	}
	// The decoder puts U+FFFD for what it cannot read, and writing that back would damage the file further.
	again, err := s.utf16.NewEncoder().Bytes(text)
	if err != nil || !bytes.Equal(again, data) {
		return errors.New("the file starts as UTF-16, but is cut short or damaged")
	}
	s.text = string(text)
	return nil
}

// IsUTF16 reports whether the input is UTF-16.
func (s *Stream) IsUTF16() bool { return s.utf16 != nil }

// Mark is the input's byte order mark as UTF-8, or "".
func (s *Stream) Mark() string {
	if s.marked {
		return byteOrderMark
	}
	return ""
}

// Encode returns a part of the text in the input's encoding.
func (s *Stream) Encode(text string) []byte {
	if s.utf16 == nil {
		return []byte(text)
	}
	encoded, _ := s.utf16.NewEncoder().Bytes([]byte(text)) // It fails only for a cut character, and Decode has refused those.
	return encoded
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
	s.splices = splices
	// Where all lines end with "\r" alone, so do the new ones.
	if s.lines != "" && !strings.Contains(s.text, "\n") {
		s.splices = make([]yamledit.Splice, len(splices))
		for i, splice := range splices {
			splice.Text = strings.ReplaceAll(splice.Text, "\n", "\r")
			s.splices[i] = splice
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
	var err error
	// write does nothing after the first error.
	write := func(text string) {
		if err == nil && s.utf16 != nil {
			text, err = s.utf16.NewEncoder().String(text)
		}
		if err == nil {
			var n int
			n, err = io.WriteString(w, text)
			written += int64(n)
		}
	}
	write(s.Mark())
	done := 0
	for _, splice := range s.splices {
		write(s.text[done:splice.Start])
		write(splice.Text)
		done = splice.End
	}
	write(s.text[done:])
	return written, err
}

// Edited is the result as UTF-8, without a byte order mark.
func (s *Stream) Edited() string { return yamledit.Apply(s.text, s.splices) }
