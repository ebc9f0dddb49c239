package check

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/spelling"
	"dbtls/analysis/workspace"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/value"
)

// severityKey is the section of dbtls.yml that maps codes to severities.
const severityKey = "severity"

// ApplyPolicy drops the findings that the user has silenced, and gives the rest the team's severities.
func ApplyPolicy(v workspace.View, path string, findings []Finding) []Finding {
	if len(findings) == 0 {
		return nil
	}
	chosen := v.Shared(path).Node.Get(severityKey)
	var kept []Finding
	for _, f := range findings {
		// A hint is about something that may never happen, so no setting makes it fail a build.
		if s, ok := parseSeverity(chosen.Get(string(f.Code))); ok && (f.Severity != Hint || s == Off) {
			f.Severity = s
		}
		if f.Severity != Off && !isSilenced(f.Code, f.At) && !isSilenced(f.Code, f.origin) {
			kept = append(kept, f)
		}
	}
	return kept
}

func parseSeverity(n *pyyaml.Node) (Severity, bool) {
	if n != nil && n.Value == value.Bool(false) { // YAML 1.1 reads a bare `off` so.
		return Off, true
	}
	i := slices.Index(severityNames, strings.ToLower(n.Text()))
	return Severity(max(i, 0)), i > 0
}

// silencer is {# dbtls: ignore #} or {# dbtls: ignore code, code #}, or the like as a YAML comment.
var silencer = regexp.MustCompile(`(?:\{#[-+]?|(?:^|\s)#)\s*dbtls:\s*ignore\b([\w\s,-]*)`)

// isSilenced reports whether a comment on a place's first line, or alone on the line above, names the code or no code.
func isSilenced(code Code, at source.Location) bool {
	if at.File == nil || !strings.Contains(at.File.Text, "dbtls:") {
		return false
	}
	line := at.File.LineAt(at.Start)
	for n := max(line-1, 1); n <= line; n++ {
		text := strings.TrimSpace(at.File.At(at.File.Line(n)).Text())
		for _, match := range silencer.FindAllStringSubmatchIndex(text, -1) {
			codes := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(text[match[2]:match[3]], ",", " ")), func(word string) bool { return word == "-" })
			if (n == line || match[0] == 0) && (len(codes) == 0 || slices.Contains(codes, string(code))) {
				return true
			}
		}
	}
	return false
}

// settingsFindings returns the faults of a dbtls.yml, and nothing for any other file.
func settingsFindings(v workspace.View, path string) []Finding {
	if filepath.Base(path) != workspace.SharedName {
		return nil
	}
	shared := v.Shared(path)
	if shared.File == nil || shared.File.Path != path {
		return nil
	}
	if p := shared.Problem; p != nil {
		return []Finding{{Code: Code(p.Code), Severity: Error, At: p.At, Message: p.Message}}
	}
	var findings []Finding
	wrong := func(n *pyyaml.Node, message string) {
		findings = append(findings, Finding{Code: InvalidSettings, Severity: Error, At: shared.File.At(n.Span), Message: message})
	}
	section := shared.Node.Get(severityKey)
	if !section.IsNull() && section.Kind != pyyaml.Mapping {
		wrong(section, "`severity` takes lines such as `dangling-comma: warning`")
	}
	codes := []string{string(RunFailed), string(StaleFile)}
	for _, c := range Codes {
		codes = append(codes, string(c.Code))
	}
	for _, pair := range section.Entries() {
		if code := pair.Key.Text(); !slices.Contains(codes, code) {
			closest, _ := spelling.Closest(code, codes)
			wrong(pair.Key, fmt.Sprintf("there is no check with the code '%s'%s", brief(code, 60), spelling.Hint(closest)))
		} else if _, ok := parseSeverity(pair.Value); !ok {
			wrong(pair.Value, "a severity is error, warning, information, hint or off")
		}
	}
	return findings
}
