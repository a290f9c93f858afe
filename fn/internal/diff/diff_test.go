package diff

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

func patchOf(t require.TestingT, color bool, path, text string, splices ...yamledit.Splice) string {
	var out strings.Builder
	printer := printer{out: bufio.NewWriter(&out), color: color}
	hunks, isText := hunksOf(text, lineChanges(text, splices), secretFilter{})
	require.True(t, isText)
	printer.text(path, text, hunks)
	require.NoError(t, printer.out.Flush())
	return out.String()
}

func TestText(t *testing.T) {
	const header = "diff --git a/f b/f\n--- a/f\n+++ b/f\n"
	const letters = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n"
	for name, test := range map[string]struct {
		text    string
		splices []yamledit.Splice
		want    string
	}{
		"inserted line": {letters, []yamledit.Splice{{Start: 9, End: 9, Text: "\nnew"}}, "@@ -3,6 +3,7 @@\n c\n d\n e\n+new\n f\n g\n h\n"},
		"two in a line": {"a b c\n", []yamledit.Splice{{End: 1, Text: "x"}, {Start: 4, End: 5, Text: "y"}}, "@@ -1 +1 @@\n-a b c\n+x b y\n"},
		"far apart": {
			letters, []yamledit.Splice{{End: 2}, {Start: 16, End: 17, Text: "I"}},
			"@@ -1,4 +1,3 @@\n-a\n b\n c\n d\n@@ -6,5 +5,5 @@\n f\n g\n h\n-i\n+I\n j\n",
		},
		"neighbours": {"a\nb\n", []yamledit.Splice{{End: 1, Text: "x"}, {Start: 2, End: 3, Text: "y"}}, "@@ -1,2 +1,2 @@\n-a\n-b\n+x\n+y\n"},
		"CRLF":       {"a\r\nb\r\n", []yamledit.Splice{{Start: 3, End: 4, Text: "c"}}, "@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r\n"},
		"no final newline": {
			"a", []yamledit.Splice{{Start: 1, End: 1, Text: "\nb"}},
			"@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n\\ No newline at end of file\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, header+test.want, patchOf(t, false, "f", test.text, test.splices...))
		})
	}
}

func TestColorEscapesTheFilesOwnControls(t *testing.T) {
	patch := patchOf(t, true, "f", "a\t\x1b[2J\r\n", yamledit.Splice{End: 1, Text: "b"})
	assert.Contains(t, patch, red+"-a\t\\x1b[2J"+reset+"\n"+green+"+b\t\\x1b[2J"+reset+"\n")
}

func TestOddNames(t *testing.T) {
	edit := yamledit.Splice{End: 1}
	assert.Contains(t, patchOf(t, false, "a b", "x\n", edit), "diff --git a/a b b/a b\n--- a/a b\t\n+++ b/a b\t\n")
	assert.Contains(t, patchOf(t, false, "é\"\n", "x\n", edit), `--- "a/\303\251\"\n"`+"\n")
}

// apply is a strict patch program: every number and every line of context must be right.
func apply(t require.TestingT, text, patch string) string {
	if patch == "" {
		return text
	}
	old := slices.Collect(strings.Lines(text))
	var result []string
	next := 0
	for _, hunk := range strings.Split(patch, "\n@@ ")[1:] {
		ranges, body, _ := strings.Cut(hunk, " @@\n")
		var before, after []string
		for line := range strings.Lines(strings.TrimSuffix(body, "\n") + "\n") {
			if line[0] != '\\' {
				if line[0] != '+' {
					before = append(before, line[1:])
				}
				if line[0] != '-' {
					after = append(after, line[1:])
				}
				ranges += line[:1]
				continue
			}
			if !strings.HasSuffix(ranges, "+") {
				before[len(before)-1] = strings.TrimSuffix(before[len(before)-1], "\n")
			}
			if !strings.HasSuffix(ranges, "-") {
				after[len(after)-1] = strings.TrimSuffix(after[len(after)-1], "\n")
			}
		}
		var start int
		_, err := fmt.Sscanf(ranges, "-%d", &start)
		require.NoError(t, err)
		start -= min(1, len(before))
		result = append(result, old[next:start]...)
		require.Equal(t, fmt.Sprintf("-%s +%s", gitRange(start, len(before)), gitRange(len(result), len(after))), strings.TrimRight(ranges, "+- "))
		require.Equal(t, strings.Join(old[start:start+len(before)], ""), strings.Join(before, ""))
		result, next = append(result, after...), start+len(before)
	}
	return strings.Join(append(result, old[next:]...), "")
}

func TestPatchGivesTheSplicedText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.SampledFrom([]rune("ab\r\n\n"))
		var text, want string
		var splices []yamledit.Splice
		for range rapid.IntRange(0, 6).Draw(t, "splices") {
			kept := rapid.StringOfN(letters, 0, 40, -1).Draw(t, "kept")
			removed, added := rapid.StringOfN(letters, 0, 8, -1).Draw(t, "removed"), rapid.StringOfN(letters, 0, 8, -1).Draw(t, "added")
			text, want = text+kept+removed, want+kept+added
			splices = append(splices, yamledit.Splice{Start: len(text) - len(removed), End: len(text), Text: added})
		}
		tail := rapid.StringOfN(letters, 0, 20, -1).Draw(t, "tail")
		require.Equal(t, want+tail, apply(t, text+tail, patchOf(t, false, "f", text+tail, splices...)))
	})
}

func TestBinary(t *testing.T) {
	var after []byte
	for i := range 300 {
		after = fmt.Appendf(after, "%d\x00", i*i)
	}
	var out strings.Builder
	printer := printer{out: bufio.NewWriter(&out)}
	printer.binaryHeader("f", nil, after)
	require.NoError(t, printer.block("literal", after))
	require.NoError(t, printer.out.Flush())

	head, blocks, _ := strings.Cut(out.String(), fmt.Sprintf("GIT binary patch\nliteral %d\n", len(after)))
	assert.Contains(t, head, "index e69de29bb2d1d6434b8b29ae775ad8c2e48c5391..", "git's name for the empty file")
	assert.Equal(t, after, unpack(t, blocks))
}

// unpack reads the first block of a binary patch.
func unpack(t *testing.T, blocks string) []byte {
	forward, _, _ := strings.Cut(blocks, "\n\n")
	var packed []byte
	for row := range strings.SplitSeq(forward, "\n") {
		var decoded []byte
		for group := range slices.Chunk([]byte(row[1:]), 5) {
			var value uint32
			for _, digit := range group {
				value = value*85 + uint32(strings.IndexByte(digits, digit))
			}
			decoded = append(decoded, byte(value>>24), byte(value>>16), byte(value>>8), byte(value))
		}
		packed = append(packed, decoded[:strings.IndexByte(rowLengths, row[0])+1]...)
	}
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	return content
}

func TestPath(t *testing.T) {
	root := t.TempDir()
	if _, found := files.WorkTree(root); found {
		t.Skip("the temporary folder is in a git work tree")
	}
	at := func(path string) string { return filepath.Join(root, filepath.FromSlash(path)) }
	require.NoError(t, os.MkdirAll(at("repo/.git"), 0o755))

	assert.Equal(t, "app/f", Path(at("plain"), at("plain/app/f")))
	assert.Equal(t, "app/f", Path(at("repo/app"), at("repo/app/f")))
	assert.Equal(t, "base/f", Path(at("repo/app"), at("repo/base/f")))
	assert.Equal(t, "base/f", Path(at("plain"), at("repo/base/f")))
	assert.Equal(t, "repo/base/f", Path(root, at("repo/base/f")))
	assert.Equal(t, filepath.ToSlash(at("other/f"))[len(filepath.VolumeName(root))+1:], Path(at("plain"), at("other/f")))
}

// gitRange spells count lines that follow the first skipped ones, as git does.
func gitRange(skipped, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", skipped)
	case 1:
		return fmt.Sprint(skipped + 1)
	}
	return fmt.Sprintf("%d,%d", skipped+1, count)
}

// The time for a line is the same for both sizes.
func BenchmarkEveryLineChanges(b *testing.B) {
	line := strings.Repeat("a", 200) + "\n"
	for _, lines := range []int{2000, 8000} {
		text := strings.Repeat(line, lines)
		var splices []yamledit.Splice
		for start := 0; start < len(text); start += len(line) {
			splices = append(splices, yamledit.Splice{Start: start, End: start + 1, Text: "b"})
		}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				patchOf(b, false, "f", text, splices...)
			}
		})
	}
}
