package finding

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualHasEachCodeWithItsSeverityAndExitCode(t *testing.T) {
	page, err := os.ReadFile("../../../docs/findings.md")
	require.NoError(t, err)

	severities := map[string]Severity{"Errors": Error, "Warnings": Warning, "Information": Info}
	quoted := regexp.MustCompile("`([^`]+)`")
	documented := map[Code]definition{}
	var section Severity
	for line := range strings.Lines(string(page)) {
		if strings.HasPrefix(line, "## ") {
			section = severities[strings.Fields(line)[1]]
		}
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(line, "|")
		row := definition{severity: section}
		if section == Error {
			row.exitCode, err = strconv.Atoi(strings.TrimSpace(cells[2]))
			require.NoError(t, err, line)
		}
		for _, match := range quoted.FindAllStringSubmatch(cells[1], -1) {
			row.meaning, row.wayOut = Code(match[1]).Describe() // The manual words these at more length.
			documented[Code(match[1])] = row
		}
	}
	assert.Equal(t, definitions, documented)
}

func TestExitCode(t *testing.T) {
	warning := New(Overridden, "text")
	accepted := warning
	accepted.Severity = Info
	for name, c := range map[string]struct {
		findings         []Finding
		want, whenStrict int
	}{
		"information":      {[]Finding{New(Changed, "text"), accepted}, ExitDone, ExitDone},
		"a warning":        {[]Finding{warning}, ExitDone, ExitFailed},
		"an error":         {[]Finding{New(Conflict, "text"), warning}, ExitFailed, ExitFailed},
		"the worst counts": {[]Finding{New(Limit, "text"), New(Conflict, "text"), warning}, ExitBadInput, ExitBadInput},
	} {
		assert.Equal(t, c.want, ExitCode(c.findings, false), name)
		assert.Equal(t, c.whenStrict, ExitCode(c.findings, true), name)
	}
}
