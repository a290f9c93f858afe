package render

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"helm.sh/helm/v4/pkg/ignore"
)

// Limits on a chart with all its dependencies. They keep a link that loops, or an archive that never ends,
// from filling the memory. Helm's own loader has a limit for each archive, but none for archives within archives.
const (
	maxBytes = 100 << 20
	maxFiles = 50_000
	maxDepth = 32
)

// reader collects a chart's files by their slash-separated paths, with the archives of its subcharts unpacked.
type reader struct {
	files        map[string][]byte
	origins      map[string]string
	bytes, count int
}

// IsChart reports whether a path names a chart: a folder with a Chart.yaml, or an archive.
func IsChart(location string) bool {
	if isArchive(location) {
		return true
	}
	_, err := os.Stat(filepath.Join(location, "Chart.yaml"))
	return err == nil
}

func isArchive(name string) bool {
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
}

// addChart puts the files of a folder or an archive under prefix.
func (r *reader) addChart(location, prefix string) error {
	if isArchive(location) {
		file, err := os.Open(location)
		if err != nil {
			return err
		}
		return errors.Join(r.addArchive(file, prefix), file.Close())
	}
	location, err := filepath.EvalSymlinks(location)
	if err != nil {
		return err
	}
	rules, err := ignore.ParseFile(filepath.Join(location, ignore.HelmIgnore))
	if errors.Is(err, fs.ErrNotExist) {
		rules, err = ignore.Empty(), nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	return r.addFolder(folder{prefix: prefix, ignored: rules}, location, "")
}

// folder is a chart that is not packed.
type folder struct {
	prefix  string
	ignored *ignore.Rules
}

// addFolder follows links, as Helm does.
func (r *reader) addFolder(chart folder, parent, inner string) error {
	entries, err := os.ReadDir(parent)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(inner, entry.Name())
		location := filepath.Join(parent, entry.Name())
		info, err := os.Stat(location)
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			location, err = filepath.EvalSymlinks(location)
		}
		switch {
		case err != nil:
		case entry.Name() == ".git" || chart.ignored.Ignore(name, info):
		case info.IsDir():
			err = r.admit(path.Join(chart.prefix, name))
			if err == nil {
				err = r.addFolder(chart, location, name)
			}
		case info.Mode().IsRegular():
			r.origins[path.Join(chart.prefix, name)] = location
			err = r.addFile(location, path.Join(chart.prefix, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addFile(location, name string) error {
	file, err := os.Open(location)
	if err != nil {
		return err
	}
	return errors.Join(r.add(name, file), file.Close())
}

// addArchive puts what the archive's one top folder holds under prefix.
func (r *reader) addArchive(packed io.Reader, prefix string) error {
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return fmt.Errorf("not a chart's archive: %w", err)
	}
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("not a chart's archive: %w", err)
		}
		_, name, _ := strings.Cut(strings.TrimPrefix(header.Name, "./"), "/")
		switch {
		case header.Size > int64(maxBytes-r.bytes):
			err = errTooLarge
		case header.Typeflag != tar.TypeReg || name == "":
			r.bytes += int(header.Size)
			err = r.admit(prefix)
		case !fs.ValidPath(name) || !filepath.IsLocal(name):
			err = fmt.Errorf("the archive has a file outside the chart: %q", header.Name)
		default:
			err = r.add(path.Join(prefix, name), archive)
		}
		if err != nil {
			return err
		}
	}
}

var errTooLarge = fmt.Errorf("the chart unpacks to more than the limit of %d MiB", maxBytes>>20)

// admit counts a file or a folder against the limits.
func (r *reader) admit(name string) error {
	r.count++
	switch {
	case r.count > maxFiles:
		return fmt.Errorf("the chart has more than the limit of %d files", maxFiles)
	case strings.Count(name, "/") > maxDepth:
		return fmt.Errorf("the chart's folders and dependencies are nested more than %d deep; do they form a loop?", maxDepth)
	default:
		return nil
	}
}

func (r *reader) add(name string, content io.Reader) error {
	if err := r.admit(name); err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(content, int64(maxBytes-r.bytes+1)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	r.bytes += len(data)
	switch {
	case r.bytes > maxBytes:
		return errTooLarge
	case isArchive(name) && path.Base(path.Dir(name)) == "charts":
		return r.addArchive(bytes.NewReader(data), strings.TrimSuffix(name, path.Ext(name)))
	default:
		r.files[name] = bytes.TrimPrefix(data, []byte("\ufeff"))
		return nil
	}
}
