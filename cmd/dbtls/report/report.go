// Package report writes findings in the formats of `dbtls check`.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"dbtls/analysis/check"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// Report is the findings of one run, with what the formats need to know about the run.
type Report struct {
	Findings []check.Finding
	// Project is the folder that the JSON format's paths are relative to.
	Project string
	// Here is the working folder, where a terminal resolves a path.
	Here string
	// Repository is the top of the checkout, where a code host resolves a path.
	Repository string
	Version    string
	Colour     bool
}

// Formats are the writers by the names that --format takes.
var Formats = map[string]func(io.Writer, Report) error{
	"text": writeText, "json": writeJSON, "github": writeGitHub, "sarif": writeSARIF,
}

// place is a location as people and other programs count it.
type place struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

func placeOf(at source.Location, base string) place {
	p := place{Path: snapshot.Relative(base, at.File.Path)}
	p.Line, p.Column = at.File.Position(at.Start)
	p.EndLine, p.EndColumn = at.File.Position(at.End)
	return p
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column) }

func writeJSON(w io.Writer, r Report) error {
	type related struct {
		place
		Message string `json:"message"`
	}
	type finding struct {
		place
		Severity string     `json:"severity"`
		Code     check.Code `json:"code"`
		Message  string     `json:"message"`
		Related  []related  `json:"related,omitempty"`
	}
	findings := make([]finding, len(r.Findings))
	for i, f := range r.Findings {
		findings[i] = finding{place: placeOf(f.At, r.Project), Severity: f.Severity.String(), Code: f.Code, Message: f.Message}
		for _, rel := range f.Related {
			findings[i].Related = append(findings[i].Related, related{placeOf(rel.At, r.Project), rel.Message})
		}
	}
	return encode(w, findings)
}

func encode(w io.Writer, v any) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	return e.Encode(v)
}

// The escapes of GitHub's workflow commands. Without them a message could start a command of its own.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func writeGitHub(w io.Writer, r Report) error {
	var b strings.Builder
	for _, f := range r.Findings {
		p := placeOf(f.At, r.Repository)
		fmt.Fprintf(&b, "::%s file=%s,line=%d,endLine=%d", level(f.Severity, "notice"), commandProperty.Replace(p.Path), p.Line, p.EndLine)
		if p.Line == p.EndLine { // GitHub takes columns only within one line.
			fmt.Fprintf(&b, ",col=%d,endColumn=%d", p.Column, p.EndColumn)
		}
		message := f.Message
		for _, rel := range f.Related {
			message += fmt.Sprintf("\n%s: %s", placeOf(rel.At, r.Repository), rel.Message)
		}
		fmt.Fprintf(&b, ",title=%s::%s\n", commandProperty.Replace(string(f.Code)), commandData.Replace(message))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// level names a severity for a format that has one word for all below a warning.
func level(s check.Severity, mild string) string {
	if s > check.Warning {
		return mild
	}
	return s.String()
}
