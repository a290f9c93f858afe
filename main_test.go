package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"set-scheduling": main})
}

func TestScripts(t *testing.T) {
	runScripts(t, "testdata/script")
}

func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":  scriptCommand(exits),
			"perm":   scriptCommand(perm),
			"resave": scriptCommand(resave),
			"sparse": scriptCommand(sparse),
		},
	})
}

func scriptCommand(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < 2 {
			ts.Fatalf("takes at least two arguments, and no !")
		}
		run(ts, args)
	}
}

// exits CODE PROGRAM [ARG...] runs a program that must exit with this code.
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// perm MODE FILE checks a file's own mode, spelled as by ls, with L for a symlink.
func perm(ts *testscript.TestScript, args []string) {
	info, err := os.Lstat(ts.MkAbs(args[1]))
	ts.Check(err)
	mode := info.Mode().String()
	if info.Mode()&fs.ModeSymlink != 0 {
		mode = "L"
	}
	if mode != args[0] {
		ts.Fatalf("%s has mode %s, want %s", args[1], mode, args[0])
	}
}

// resave WAY,... FILE... saves files in ways that a script cannot hold: chomp, crlf, bom and utf16.
func resave(ts *testscript.TestScript, args []string) {
	for _, name := range args[1:] {
		text := ts.ReadFile(name)
		for way := range strings.SplitSeq(args[0], ",") {
			switch way {
			case "chomp":
				text = strings.TrimSuffix(text, "\n")
			case "crlf":
				text = strings.ReplaceAll(text, "\n", "\r\n")
			case "bom":
				text = "\ufeff" + text
			case "utf16":
				var encoded []byte
				for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
					encoded = append(encoded, byte(unit), byte(unit>>8))
				}
				text = string(encoded)
			default:
				ts.Fatalf("unknown way %q", way)
			}
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
}

// sparse MIB FILE makes a file of that size that takes no room.
func sparse(ts *testscript.TestScript, args []string) {
	size, err := strconv.ParseInt(args[0], 10, 64)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), nil, 0o644))
	ts.Check(os.Truncate(ts.MkAbs(args[1]), size<<20))
}
