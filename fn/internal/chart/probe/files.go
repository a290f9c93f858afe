package probe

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
)

// Limits on a chart, which keep a link that loops or an archive that never ends from filling the memory.
const (
	maxChartBytes = 256 << 20
	maxDepth      = 32
)

// chartFiles are a chart's files by their slash-separated paths, with the archives of its subcharts unpacked.
type chartFiles struct {
	contents map[string][]byte
	size     int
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

func readChart(location string) (*chartFiles, error) {
	files := &chartFiles{contents: map[string][]byte{}}
	if !isArchive(location) {
		return files, files.addFolder(location, "")
	}
	data, err := os.ReadFile(location)
	if err != nil {
		return nil, err
	}
	return files, files.addArchive(data, "")
}

// addFolder follows links, as Helm does.
func (c *chartFiles) addFolder(folder, prefix string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		location := filepath.Join(folder, entry.Name())
		name := path.Join(prefix, entry.Name())
		info, err := os.Stat(location)
		switch {
		case err != nil:
		case strings.Count(name, "/") > maxDepth:
			err = fmt.Errorf("%s is nested more than %d folders deep", name, maxDepth)
		case info.IsDir() && entry.Name() != ".git":
			err = c.addFolder(location, name)
		case info.Mode().IsRegular():
			err = c.addFile(location, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *chartFiles) addFile(location, name string) error {
	file, err := os.Open(location)
	if err != nil {
		return err
	}
	return errors.Join(c.add(name, file), file.Close())
}

// addArchive puts what the archive's one top folder holds under prefix.
func (c *chartFiles) addArchive(data []byte, prefix string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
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
		if header.Typeflag != tar.TypeReg || name == "" {
			continue
		}
		if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Count(prefix, "/") > maxDepth {
			return fmt.Errorf("the archive has a file outside the chart: %q", header.Name)
		}
		if err := c.add(path.Join(prefix, name), archive); err != nil {
			return err
		}
	}
}

func (c *chartFiles) add(name string, content io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(content, int64(maxChartBytes-c.size+1)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.size += len(data)
	switch {
	case c.size > maxChartBytes:
		return fmt.Errorf("the chart is larger than the limit of %d MiB", maxChartBytes>>20)
	case isArchive(name) && path.Base(path.Dir(name)) == "charts":
		return c.addArchive(data, strings.TrimSuffix(name, path.Ext(name)))
	default:
		c.contents[name] = data
		return nil
	}
}

// writeTo copies the chart into a folder. Rewrite gives each file's content there, or nil to leave it out.
func (c *chartFiles) writeTo(folder string, rewrite func(name string, data []byte) []byte) error {
	for name, data := range c.contents {
		content := rewrite(name, data)
		if content == nil {
			continue
		}
		location := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(location), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(location, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
