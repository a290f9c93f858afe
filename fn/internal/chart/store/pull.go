package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

// maxPullTime keeps a server that never answers from holding up the run.
const maxPullTime = 2 * time.Minute

// pull returns the archive that it has fetched. Another run never sees half of it.
func (s *Store) pull(wanted Reference) (location string, err error) {
	scheme, _, _ := strings.Cut(wanted.Repository, "://")
	switch {
	case scheme == wanted.Repository:
		return "", errors.New("the URL of its repository is not among the inputs")
	case strings.ContainsAny(wanted.Repository+wanted.Versions, "{$"):
		return "", errors.New("a template expression decides its repository or its version")
	}
	if s.Progress != nil {
		s.progressLock.Lock()
		s.Progress(wanted)
		s.progressLock.Unlock()
	}
	source, err := s.sourceArguments(wanted)
	if err != nil {
		return "", err
	}
	folder := s.folderOf(wanted.Repository)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(folder, ".pull-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if _, err := helm(append([]string{"pull", "--destination=" + scratch, "--version=" + wanted.Versions}, source...)...); err != nil {
		return "", err
	}
	written, err := os.ReadDir(scratch)
	if err != nil || len(written) != 1 {
		return "", cmp.Or(err, errors.New("helm pull has not written one archive"))
	}
	location = filepath.Join(folder, written[0].Name())
	return location, os.Rename(filepath.Join(scratch, written[0].Name()), location)
}

// sourceArguments name a chart to helm pull. Helm uses the login of a repository only if that is given by its name.
func (s *Store) sourceArguments(wanted Reference) ([]string, error) {
	url := strings.TrimSuffix(wanted.Repository, "/")
	if strings.HasPrefix(url, "oci://") {
		return []string{"--", url + "/" + wanted.Name}, nil
	}
	alias, err := s.aliases.Do(url, func() (string, error) { return updateAdded(url) })
	if alias == "" {
		return []string{"--repo=" + url, "--", wanted.Name}, err
	}
	return []string{"--", alias + "/" + wanted.Name}, err
}

// updateAdded returns the name that "helm repo add" has given a repository, and fetches its index. It is "" if there is none.
func updateAdded(url string) (string, error) {
	var added []struct{ Name, URL string }
	// Helm 3 fails if it has no repository. Any other fault shows again in the pull.
	if output, err := helm("repo", "list", "--output=json"); err == nil && json.Unmarshal(output, &added) == nil {
		for _, repository := range added {
			if strings.TrimSuffix(repository.URL, "/") == url {
				_, err := helm("repo", "update", "--", repository.Name)
				return repository.Name, err
			}
		}
	}
	return "", nil
}

func helm(arguments ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), maxPullTime)
	defer cancel()
	command := exec.CommandContext(ctx, "helm", arguments...)
	command.WaitDelay = time.Second
	output, err := command.Output()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("helm has not come to an end within %s", maxPullTime)
	}
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return nil, errors.New(cmp.Or(messageOf(string(exit.Stderr)), exit.String()))
	}
	return output, err
}

// messageOf is Helm's error on one line, without the warnings before it.
func messageOf(stderr string) string {
	if _, message, found := strings.Cut(stderr, "Error: "); found {
		stderr = message
	}
	return WithoutLogins(strings.Join(strings.Fields(stderr), " "))
}

var login = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s]*@`) })

// WithoutLogins takes the user and the password out of each URL in a text.
func WithoutLogins(text string) string { return login().ReplaceAllString(text, "://") }
