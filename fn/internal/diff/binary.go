package diff

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"slices"
)

func (p *printer) binaryHeader(path string, before, after []byte) {
	p.header(path)
	p.line(bold, "index ", blobID(before)+".."+blobID(after))
	p.line(plain, "", "GIT binary patch")
}

// block prints the body of a binary patch, which is a "literal" file or a "delta".
func (p *printer) block(form string, content []byte) error {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, err := writer.Write(content)
	if err = cmp.Or(err, writer.Close()); err != nil {
		return err
	}
	p.line(plain, form+" ", fmt.Sprint(len(content)))
	for row := range slices.Chunk(packed.Bytes(), len(rowLengths)) {
		p.line(plain, "", encodeRow(row))
	}
	p.line(plain, "", "")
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
