//go:build e2e

package main

import "testing"

// TestScriptsWithGit needs the real git, which the other tests do without.
func TestScriptsWithGit(t *testing.T) {
	runScripts(t, "testdata/script/git")
}
