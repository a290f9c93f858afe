// Command dist writes the release archives and their checksums into a folder. Run it from the
// root of the module. The same source and Go version give the same bytes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing/fstest"
	"time"
)

const program = "set-scheduling"

type platform struct{ os, arch string }

var platforms = []platform{
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"linux", "amd64"}, {"linux", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: dist FOLDER")
		os.Exit(2)
	}
	if err := release(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func release(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, p := range platforms {
		name, data, err := p.archive()
		if err != nil {
			return fmt.Errorf("%s/%s: %w", p.os, p.arch, err)
		}
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
		fmt.Println(path)
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(folder, "checksums.txt"), checksums, 0o644)
}

// modified is the time of every file in an archive. A file's own time and owner would differ between builds.
var modified = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func (p platform) archive() (name string, data []byte, err error) {
	binaryName, extension, pack := program, "tar.gz", packTarGz
	if p.os == "windows" {
		binaryName, extension, pack = program+".exe", "zip", packZip
	}
	binary, err := p.build()
	if err != nil {
		return "", nil, err
	}
	members := fstest.MapFS{binaryName: {Data: binary, Mode: 0o755, ModTime: modified}}
	for _, document := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(document)
		if err != nil {
			return "", nil, err
		}
		members[document] = &fstest.MapFile{Data: text, Mode: 0o644, ModTime: modified}
	}
	var packed bytes.Buffer
	err = pack(&packed, members)
	return fmt.Sprintf("%s_%s_%s.%s", program, p.os, p.arch, extension), packed.Bytes(), err
}

func packTarGz(out io.Writer, members fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(members), archive.Close(), compressed.Close())
}

func packZip(out io.Writer, members fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(members), archive.Close())
}

func (p platform) build() (binary []byte, err error) {
	folder, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	path := filepath.Join(folder, program)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", path, ".")
	// The instruction sets are named so that the builder's own settings do not reach the binary.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	return os.ReadFile(path)
}
