package cited

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dbtls/analysis/check"
	"dbtls/analysis/preview"
	"dbtls/analysis/prose"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// lastRun is what target/run_results.json says.
type lastRun struct {
	Args struct {
		Target string         `json:"target"`
		Vars   jsontext.Value `json:"vars"`
		Empty  bool           `json:"empty"`
		Defer  bool           `json:"defer"`
		Sample any            `json:"sample"`
	} `json:"args"`
	Results []outcome `json:"results"`

	path string
	byID map[string]*outcome
}

type outcome struct {
	ID      string  `json:"unique_id"`
	Status  string  `json:"status"`
	Message string  `json:"message"`
	SQL     *string `json:"compiled_code"`
	Batches any     `json:"batch_results"`
}

type lastRunKey struct{}

// lastRunOf is empty if there is no such file, or dbt is still writing it.
func lastRunOf(v workspace.View, p *dbt.Project) *lastRun {
	f := v.File(filepath.Join(p.Config.TargetDir, "run_results.json"))
	if f == nil {
		return &lastRun{}
	}
	return source.Derive(f, lastRunKey{}, func() *lastRun {
		run := &lastRun{path: f.Path, byID: map[string]*outcome{}}
		if json.Unmarshal([]byte(f.Text), run, jsontext.AllowInvalidUTF8(true)) != nil {
			return &lastRun{}
		}
		for i := range run.Results {
			run.byID[run.Results[i].ID] = &run.Results[i]
		}
		return run
	})
}

// settings returns the view's settings with the run's target and vars.
func (run *lastRun) settings(v workspace.View, p *dbt.Project) workspace.Settings {
	settings := v.Settings()
	if run.path == "" {
		return settings
	}
	if target := run.Args.Target; target == "" || target != p.Config.TargetName {
		settings.Target = target
	}
	if settings.Vars = ""; run.Args.Vars.Kind() == '{' && strings.Trim(string(run.Args.Vars), "{} ") != "" {
		settings.Vars = string(run.Args.Vars)
	}
	return settings
}

// doubt is why the run gave a node SQL that no render of ours has, or empty.
func (run *lastRun) doubt(id string) string {
	if o := run.byID[id]; o != nil && (run.Args.Empty || run.Args.Defer || run.Args.Sample != nil || o.Batches != nil) {
		return "the last run changed what refs print (--empty, --defer, --sample or batches)"
	}
	return ""
}

// LastError returns the message with which a node failed in dbt's last run, or the empty string.
func LastError(v workspace.View, n *dbt.Node) string {
	if o := lastRunOf(v, n.Project).byID[n.ID]; o != nil && o.Status == "error" {
		return o.Message
	}
	return ""
}

// Findings returns what dbt's own files say about a file: the errors of the last run in its nodes, or that
// it is a stale file under target. They rest on the times of files, and so are not memoized.
func Findings(v workspace.View, path string) (findings []check.Finding) {
	d := v.Document(path)
	if d == nil || d.Project == nil {
		return nil
	}
	if d.Role == dbt.NoRole {
		findings = staleNotice(v, d)
	}
	for _, n := range d.Project.NodesAt(v.Reader, path) {
		if LastError(v, n) != "" {
			findings = append(findings, failure(v, n)...)
		}
	}
	return check.ApplyPolicy(v, path, findings)
}

// failure returns the finding for a node's error, unless the node has changed since.
func failure(v workspace.View, n *dbt.Node) []check.Finding {
	run, m := lastRunOf(v, n.Project), renderNode(v, n, true)
	if m == nil || !slices.ContainsFunc(m.renderings, func(r *rendering) bool { return r.Failure() == nil }) {
		return nil
	}
	o, r := run.byID[n.ID], m.renderings[0]
	// A config can be the cause without showing in the SQL.
	if m.editedSince(run.path, copying, r.File) {
		return nil
	}
	message := tidy(o.Message)
	c := parse(message)
	var a *Answer
	if h := heading.FindStringSubmatch(message); o.SQL == nil || h != nil && h[1] == "Compilation" {
		// The node failed before it had SQL, so a line is one of some query that the template ran.
		if m.editedSince(run.path, copying, r.sources()...) {
			return nil
		}
		if found, err := m.search(c, &text{File: source.NewFile("", ""), rendering: r}, "the error is from a query that the template runs"); err == nil && c.excerpt != "" {
			a = found
		}
	} else if compiled := m.judge(wholeText("", *o.SQL, m.nearest(*o.SQL)), run.path); compiled.stale {
		return nil
	} else if texts := m.sent(compiled); len(texts) > 0 {
		// A later command may have left another file under target/run.
		if texts = slices.DeleteFunc(texts, func(t *text) bool { return t.stale }); len(texts) > 0 {
			a, _ = m.locate(c, texts, true) // The error is worth showing without a line.
		}
	}
	return []check.Finding{m.finding(r.File, message, a)}
}

// finding stands on the model's own text: on the call, if a macro printed the SQL. The answer may be nil.
func (m *node) finding(file *source.File, message string, a *Answer) check.Finding {
	f := check.Finding{Code: check.RunFailed, Severity: check.Error, At: m.Place(m.view.Reader), Message: "dbt's last run failed: " + summary(message)}
	if a == nil {
		line := f.At.File.LineAt(f.At.Start)
		f.At.Span, f.Message = f.At.File.Line(line), f.Message+" (the error leads to no line)"
		return f
	}
	own := slices.IndexFunc(a.Origins, func(o preview.Origin) bool { return o.At.File == file })
	for i, o := range a.Origins {
		if i == own {
			f.At = o.At
		} else {
			f.Related = append(f.Related, check.Related{At: word(o.At), Message: o.Label})
		}
	}
	f.At = word(f.At)
	if own > 0 || strings.Contains(a.Origins[0].Label, ", iteration") {
		f.Message += " (at " + a.Origins[0].Label + ")"
	}
	if !a.Sure() {
		f.Message += fmt.Sprintf(" (the place is not sure: %s)", a.Notes[0])
	}
	return f
}

var wordOrSign = regexp.MustCompile(`\A(?:[\pL\pN_$.]+|"[^"\n]*"|'[^'\n]*'|\S+)`)

// word widens a single byte of template text to something that can be seen.
func word(at source.Location) source.Location {
	if at.Len() <= 1 {
		at.End = at.Start + len(wordOrSign.FindString(at.File.Text[at.Start:]))
	}
	return at
}

// chatter is the lines of a message that only tell where the error is.
var chatter = regexp.MustCompile(`(?m)^\s*(?:LINE \d+:.*|\^|compiled (?i:code|sql) at .*)$|(?s:== SQL.*)`)

// summary is the warehouse's own words, on one line. dbt has taken secrets out of them.
func summary(message string) string {
	message = chatter.ReplaceAllString(heading.ReplaceAllString(message, ""), "")
	return prose.OneLine(message, 500)
}
