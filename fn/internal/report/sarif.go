package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// sarifReport is SARIF 2.1.0, which code scanning shows on the lines of a pull request.
type sarifReport struct{ Options }

const (
	schemaURI = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	toolName  = "set-scheduling"
	toolURI   = "https://github.com/setscheduling/set-scheduling"
	rulesURI  = toolURI + "/blob/main/docs/findings.md"
)

// The objects of SARIF, with the properties that are written. The libraries for them bring a schema validator
// that slows every start, so only the tests use one.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      finding.Code `json:"id"`
		Short   sarifText    `json:"shortDescription"`
		Full    sarifText    `json:"fullDescription"`
		Help    sarifText    `json:"help"`
		HelpURI string       `json:"helpUri"`
		Default struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID    finding.Code    `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

func (s sarifReport) write(out *bufio.Writer, result *Result) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: toolName, Version: s.Version, InformationURI: toolURI, Rules: []sarifRule{}}
	paths := map[string]string{}
	for _, f := range result.Findings {
		if f.Accepted() {
			continue // GitHub ignores SARIF's suppressions, and would open an alert.
		}
		if _, isKnown := paths[f.File]; !isKnown {
			var err error
			if paths[f.File], err = s.PathOf(f.File); err != nil {
				return err
			}
		}
		r := resultOf(f, paths[f.File])
		r.RuleIndex = run.Tool.Driver.addRule(f.Code)
		run.Results = append(run.Results, r)
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(sarifLog{Schema: schemaURI, Version: "2.1.0", Runs: []sarifRun{run}})
}

// isOurSARIF reports whether a text is a log that this program has made, or the start of one.
func isOurSARIF(content []byte) bool {
	return bytes.Contains(content, []byte(`"`+schemaURI+`"`)) &&
		bytes.Contains(content, []byte(`"`+toolURI+`"`)) &&
		bytes.HasPrefix(bytes.TrimLeft(content, "{ \t\r\n"), []byte(`"$schema"`))
}

// addRule returns the index of a code's rule.
func (d *sarifDriver) addRule(code finding.Code) int {
	index := slices.IndexFunc(d.Rules, func(r sarifRule) bool { return r.ID == code })
	if index >= 0 {
		return index
	}
	meaning, wayOut := code.Describe()
	rule := sarifRule{ID: code, Short: sarifText{meaning}, Full: sarifText{meaning + " " + wayOut}, Help: sarifText{wayOut}, HelpURI: rulesURI}
	rule.Default.Level = levelOf(code.Severity())
	d.Rules = append(d.Rules, rule)
	return len(d.Rules) - 1
}

func resultOf(f finding.Finding, path string) sarifResult {
	r := sarifResult{RuleID: f.Code, Level: levelOf(f.Severity)}
	r.Message.Text = asText(f.Sentence())
	if path != "" {
		var at sarifLocation
		at.Physical.Artifact.URI = (&url.URL{Path: path}).String()
		at.Physical.Region.StartLine = f.Line
		r.Locations = []sarifLocation{at}
	}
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
