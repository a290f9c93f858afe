// Package sarif writes findings as SARIF 2.1.0, which code scanning shows on the lines of a pull request.
//
// The few types are spelled out here, as the libraries for them bring a schema validator that slows every start.
// The tests check the output with one of those.
package sarif

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

const (
	schemaURI = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	toolName  = "set-scheduling"
	toolURI   = "https://github.com/setscheduling/set-scheduling"
	rulesURI  = toolURI + "/blob/main/docs/findings.md"
)

// Run is what a log tells beyond the findings.
type Run struct {
	// Version is that of the program.
	Version string
	// PathOf turns a finding's file into a path with slashes, or into "" if there is none.
	PathOf func(file string) string
}

// Write writes a log with one result for each finding.
func Write(out io.Writer, findings []finding.Finding, about Run) error {
	only := run{
		Tool:    tool{Driver: driver{Name: toolName, Version: about.Version, InformationURI: toolURI, Rules: []rule{}}},
		Results: make([]result, len(findings)),
	}
	for i, f := range findings {
		only.Results[i] = resultOf(f, about.PathOf(f.File))
		only.Results[i].RuleIndex = only.Tool.Driver.addRule(f.Code)
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(log{Schema: schemaURI, Version: "2.1.0", Runs: []run{only}})
}

// IsOurs reports whether a text is a log that Write has made, or the start of one.
func IsOurs(content []byte) bool {
	return bytes.Contains(content, []byte(`"`+schemaURI+`"`)) &&
		bytes.Contains(content, []byte(`"`+toolURI+`"`)) &&
		bytes.HasPrefix(bytes.TrimLeft(content, "{ \t\r\n"), []byte(`"$schema"`))
}

// addRule returns the index of a code's rule.
func (d *driver) addRule(code finding.Code) int {
	index := slices.IndexFunc(d.Rules, func(r rule) bool { return r.ID == code })
	if index >= 0 {
		return index
	}
	d.Rules = append(d.Rules, rule{ID: code, HelpURI: rulesURI, Default: configuration{Level: levelOf(code.Severity())}})
	return len(d.Rules) - 1
}

func resultOf(f finding.Finding, path string) result {
	r := result{RuleID: f.Code, Level: levelOf(f.Severity), Message: message{Text: asText(f.Sentence())}}
	if f.Accepted() {
		r.Suppressions = []suppression{{Kind: "external"}}
	}
	if path == "" {
		return r
	}
	place := physicalLocation{Artifact: artifactLocation{URI: (&url.URL{Path: path}).String()}}
	if f.Line > 0 {
		place.Region = &region{StartLine: f.Line}
	}
	r.Locations = []location{{Physical: place}}
	return r
}

func levelOf(severity finding.Severity) string {
	if severity == finding.Info {
		return "note"
	}
	return string(severity)
}

// asText keeps a message from being read as SARIF's placeholders, {0}, or as its links, [text](target).
func asText(text string) string {
	text = strings.NewReplacer("{", "{{", "}", "}}").Replace(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return text
}
