package krm_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

func TestAnEditComesBackInTheInputsEncoding(t *testing.T) {
	for name, c := range map[string]struct{ input, want, text string }{
		"UTF-8":     {"a🚀\n", "aé\n🚀\n", "aé\n🚀\n"},
		"BOM":       {"\ufeffa\n", "\ufeffaé\n\n", "aé\n\n"},
		"UTF-16LE":  {"\xff\xfea\x00\x3d\xd8\x80\xde", "\xff\xfea\x00\xe9\x00\n\x00\x3d\xd8\x80\xde", "aé\n🚀"},
		"UTF-16BE":  {"\xfe\xff\x00a", "\xfe\xff\x00a\x00\xe9\x00\n", "aé\n"},
		"CR breaks": {"a\rb\r", "aé\r\rb\r", "aé\r\rb\r"},
	} {
		stream, err := krm.Decode([]byte(c.input))
		require.NoError(t, err, name)
		edited := stream.With([]yamledit.Splice{{Start: 1, End: 1, Text: "é\n"}})

		var encoded bytes.Buffer
		size, err := edited.WriteTo(&encoded)
		require.NoError(t, err)
		assert.Equal(t, c.want, encoded.String(), name)
		assert.Equal(t, int64(len(c.want)), size, name)

		assert.Equal(t, c.text, edited.Edited(), name)
		assert.False(t, stream.Changed())
	}
}

func TestWhatCannotBeDecodedNamesItsCause(t *testing.T) {
	for input, cause := range map[string]string{
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
		"a\x00:\x00":                    "without a byte order mark",
		"\xff\xfea":                     "cut short",
		"\xff\xfe\x3d\xd8a\x00":         "damaged",
		"\x1f\x8b\x08":                  "gzip",
	} {
		_, err := krm.Decode([]byte(input))
		assert.ErrorContains(t, err, cause)
	}
}
