package files

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/pkg/xattr"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Reader reads inputs.
type Reader struct {
	Stdin io.Reader
	// Limit bounds the bytes that one call reads, over all its files.
	Limit int64
	// Skip names files that folders do not yield, such as the report of an earlier run.
	Skip   []string
	Ignore Ignore
	// Partials asks for the templates and code in folders too.
	Partials bool
	// Progress, if set, is told how many files are read.
	Progress func(done, total int)
}

var errLimit = errors.New("over the limit")

// Paths finds and reads.
func (r Reader) Paths(paths []string) ([]*File, []finding.Finding) { return r.Read(r.Find(paths)) }

// Find lists files, the manifests in folders, and standard input for "-". A file that is reached twice is listed once.
func (r Reader) Find(paths []string) *Found {
	walk := finder{Found: Found{ignore: r.Ignore}, seen: map[string]bool{}, byPath: map[string]*File{}}
	for _, path := range r.Skip {
		if info, err := os.Stat(path); err == nil {
			walk.skip = append(walk.skip, info)
		}
	}
	for _, path := range paths {
		walk.addArgument(path)
	}
	if r.Partials {
		walk.addPartials()
	}
	return &walk.Found
}

// Read returns the files that could be found and read, and a fault for each of the others.
func (r Reader) Read(found *Found) ([]*File, []finding.Finding) {
	// Known sizes come first, so that too much input is refused without reading any of it.
	room := r.Limit
	for _, file := range found.files {
		room -= file.size
		if room < 0 {
			return nil, append(found.faults, r.faultOf(file.Name, errLimit))
		}
	}
	read := make([]*File, 0, len(found.files))
	for i, file := range found.files {
		err := r.fill(file, room+file.size)
		if errors.Is(err, errLimit) {
			return nil, append(found.faults, r.faultOf(file.Name, err))
		}
		if err != nil {
			found.faults = append(found.faults, r.faultOf(file.Name, err))
			continue
		}
		room += file.size - int64(len(file.Data))
		read = append(read, file)
		if r.Progress != nil {
			r.Progress(i+1, len(found.files))
		}
	}
	return read, found.faults
}

// One reads a single file, or standard input for "-". It returns either the file or a fault.
func (r Reader) One(path string) (*File, []finding.Finding) {
	file := withoutPath(path)
	if err := r.fill(file, r.Limit); err != nil {
		return nil, []finding.Finding{r.faultOf(file.Name, err)}
	}
	return file, nil
}

func (r Reader) fill(file *File, limit int64) (err error) {
	if file.stdin {
		file.Data, err = readAll(r.Stdin, limit)
	} else {
		file.Data, err = readFile(cmp.Or(file.Path, file.Name), limit)
	}
	return err
}

func (r Reader) faultOf(name string, err error) finding.Finding {
	if !errors.Is(err, errLimit) {
		return unreadable(name, err)
	}
	return finding.New(finding.Limit, "takes the input past the limit of %g GiB; split it over several runs", float64(r.Limit)/(1<<30)).In(name)
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := readAll(file, limit)
	return data, errors.Join(err, file.Close())
}

// The chunks in which input of unknown size is read.
const (
	firstChunk = 64 << 10
	maxChunk   = 4 << 20
)

// readAll reads a file into one buffer of the right size. A pipe is read in chunks that are joined
// only at its end, so that one that runs over the limit costs no more than the limit.
func readAll(source io.Reader, limit int64) ([]byte, error) {
	next := int64(firstChunk)
	if size, known := sizeOf(source); size > limit {
		return nil, errLimit
	} else if known {
		next = size + 1 // the spare byte lets the same read see the end
	}
	var chunks [][]byte
	for {
		chunk := make([]byte, next)
		n, err := io.ReadFull(source, chunk)
		chunks = append(chunks, chunk[:n])
		switch limit -= int64(n); {
		case limit < 0:
			return nil, errLimit
		case err == nil:
			next = min(max(2*next, firstChunk), maxChunk)
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, err
		case len(chunks) == 1:
			return chunks[0], nil
		default:
			return bytes.Join(chunks, nil), nil
		}
	}
}

func sizeOf(source io.Reader) (size int64, known bool) {
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size(), true
		}
	}
	return 0, false
}

func fault(name, format string, args ...any) finding.Finding {
	return finding.New(finding.InvalidInput, format, args...).In(name)
}

func unreadable(name string, err error) finding.Finding {
	if errors.Is(err, fs.ErrNotExist) {
		return fault(name, "does not exist; check the path")
	}
	return fault(name, "cannot be read: %v; check the path and its permissions", Cause(err))
}

// Cause strips the operation and path from an error of package os or xattr, for a message that has its own place.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	if attributeErr, ok := errors.AsType[*xattr.Error](err); ok {
		return attributeErr.Err
	}
	return err
}
