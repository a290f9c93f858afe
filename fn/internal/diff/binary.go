package diff

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// binary prints a patch in git's binary form.
func (p printer) binary(patch Patch) error {
	var edited bytes.Buffer
	if _, err := patch.file.Stream.WriteTo(&edited); err != nil {
		return err
	}
	before, after := patch.file.Data, edited.Bytes()
	p.binaryHeader(patch.file.Path, before, after)
	if patch.delta != nil {
		sizes := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(before))), uint64(len(after)))
		return p.block("delta", slices.Concat(sizes, patch.delta))
	}
	// The second block is for git apply --reverse.
	return errors.Join(p.block("literal", after), p.block("literal", before))
}

func (p printer) binaryHeader(path string, before, after []byte) {
	p.header(path)
	p.line(bold, "index "+blobID(before)+".."+blobID(after))
	p.line(plain, "GIT binary patch")
}

// block prints the body of a binary patch, which is a "literal" file or a "delta".
func (p printer) block(form string, content []byte) error {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, err := writer.Write(content)
	if err = cmp.Or(err, writer.Close()); err != nil {
		return err
	}
	p.line(plain, fmt.Sprintf("%s %d", form, len(content)))
	for row := range slices.Chunk(packed.Bytes(), len(rowLengths)) {
		p.line(plain, encodeRow(row))
	}
	p.line(plain, "")
	return nil
}

// blobID is git's name for the content, which git apply checks before and after.
func blobID(content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...)))
}

// Git's base 85 has other digits than encoding/ascii85, and starts a row with a letter for its length.
const (
	rowLengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	digits     = "0123456789" + rowLengths + "!#$%&()*+-;<=>?@^_`{|}~"
)

func encodeRow(row []byte) string {
	encoded := []byte{rowLengths[len(row)-1]}
	for group := range slices.Chunk(row, 4) {
		var padded [4]byte
		copy(padded[:], group)
		value := binary.BigEndian.Uint32(padded[:])
		for unit := uint32(85 * 85 * 85 * 85); unit > 0; unit /= 85 {
			encoded = append(encoded, digits[value/unit%85])
		}
	}
	return string(encoded)
}

// ErrShowsSecret is the error for an edit that writes a Secret's text anew, so that any patch would have to hold it.
var ErrShowsSecret = errors.New("the edit spells an escape in a Secret anew, so any patch would show that value; use --write without --diff")

// deltaWriter makes git's delta from a file to its edited form: steps that copy a range of the old bytes, and steps
// that insert new ones. What is copied is not in the patch.
type deltaWriter struct {
	File
	steps []byte
}

func deltaOf(file File) ([]byte, error) {
	d := deltaWriter{File: file}
	// done is an offset in the text, and offset the same place in the file's bytes.
	done, offset := 0, d.size(d.Stream.Mark())
	d.copy(0, offset)
	text := d.Stream.Text()
	for _, splice := range d.Stream.Splices() {
		kept := d.size(text[done:splice.Start])
		d.copy(offset, kept)
		offset += kept
		if err := d.splice(splice, offset); err != nil {
			return nil, err
		}
		offset += d.size(text[splice.Start:splice.End])
		done = splice.End
	}
	d.copy(offset, len(d.Data)-offset)
	return d.steps, nil
}

// splice inserts the new text, but copies the words that it repeats from a Secret, as when a string is written anew.
func (d *deltaWriter) splice(splice yamledit.Splice, offset int) error {
	done := 0
	if d.Secrets.Touches(splice.Start, splice.End) {
		// Punctuation may be a part of a password, so each copy goes on for as long as both texts agree.
		done, offset = d.copyWhileSame(splice.Text, offset)
		for _, word := range d.Secrets.SecretWords(splice.Text) {
			if word.End <= done {
				continue
			}
			start := max(word.Start, done)
			d.insert(splice.Text[done:start])
			found := d.find(splice.Text[start:word.End], offset)
			if found < 0 {
				return ErrShowsSecret
			}
			var length int
			length, offset = d.copyWhileSame(splice.Text[start:], found)
			done = start + length
		}
	}
	d.insert(splice.Text[done:])
	return nil
}

// find returns the offset of a word in the old bytes, or -1. It looks from an offset on first.
func (d *deltaWriter) find(word string, from int) int {
	encoded := d.Stream.Encode(word)
	if skipped := bytes.Index(d.Data[from:], encoded); skipped >= 0 {
		return from + skipped
	}
	return bytes.Index(d.Data, encoded)
}

// copyWhileSame copies as much of the start of a text as stands at an offset. It returns that length, and the offset after it.
func (d *deltaWriter) copyWhileSame(text string, offset int) (length, end int) {
	end = offset
	for length < len(text) {
		_, width := utf8.DecodeRuneInString(text[length:])
		character := d.Stream.Encode(text[length : length+width])
		if !bytes.HasPrefix(d.Data[end:], character) {
			break
		}
		length += width
		end += len(character)
	}
	d.copy(offset, end-offset)
	return length, end
}

func (d *deltaWriter) size(text string) int { return len(d.Stream.Encode(text)) }

// The most bytes that one step can copy or insert.
const (
	maxCopy   = 0xffff
	maxInsert = 0x7f
)

func (d *deltaWriter) copy(offset, length int) {
	// The top bit makes it a copy. The others say that four bytes of offset and two of length follow.
	const copyStep = 0b1_011_1111
	for ; length > 0; offset, length = offset+maxCopy, length-maxCopy {
		d.steps = append(d.steps, copyStep)
		d.steps = binary.LittleEndian.AppendUint32(d.steps, uint32(offset))
		d.steps = binary.LittleEndian.AppendUint16(d.steps, uint16(min(length, maxCopy)))
	}
}

func (d *deltaWriter) insert(text string) {
	for part := range slices.Chunk(d.Stream.Encode(text), maxInsert) {
		d.steps = append(d.steps, byte(len(part)))
		d.steps = append(d.steps, part...)
	}
}
