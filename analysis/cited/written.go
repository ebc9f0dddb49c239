package cited

import (
	"path/filepath"

	"dbtls/analysis/check"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// NodeOf returns the node whose SQL dbt writes to a path, and the folder of target that the path is in.
// The folder is empty for any other file, and the node nil if the project has none for the file.
func NodeOf(v workspace.View, path string) (*dbt.Node, In) {
	if filepath.Ext(path) != ".sql" {
		return nil, ""
	}
	projects := v.Projects()
	if d := v.Document(path); d != nil && d.Project != nil {
		projects = append([]*dbt.Project{d.Project}, projects...)
	}
	for _, p := range projects {
		for _, folder := range []In{Compiled, Run} {
			if _, below := snapshot.Below(filepath.Join(p.Config.TargetDir, string(folder)), path); !below {
				continue
			}
			for _, n := range p.Nodes(v.Reader) {
				if n.Compilable() && n.Written(string(folder)) == path {
					return n, folder
				}
			}
			return nil, folder
		}
	}
	return nil, ""
}

// open compares a file under target with its template. The text is nil for any other file.
func open(v workspace.View, path string) (m *node, t *text) {
	n, folder := NodeOf(v, path)
	if n == nil {
		return nil, nil
	}
	if m = renderNode(v, n, false); m == nil {
		return nil, nil
	}
	if t = m.compiledText(); folder == Run {
		t = m.runText(t)
	}
	return m, t
}

// Definition returns the template text behind an offset of a file under target/compiled or target/run, or nil.
func Definition(v workspace.View, path string, offset int) *Answer {
	m, t := open(v, path)
	if t == nil {
		return nil
	}
	// The file may have other line ends than the text.
	return m.answer(t, min(t.Offset(v.File(path).Position(offset)), max(len(t.Text)-1, 0)))
}

func staleNotice(v workspace.View, d *workspace.Document) []check.Finding {
	m, t := open(v, d.File.Path)
	if t == nil || !t.stale {
		return nil
	}
	first := d.File.At(source.Span{End: len(d.File.Text)})
	line := d.File.LineAt(wholeText("", d.File.Text, nil).firstSign(first.Span))
	return []check.Finding{{
		Code: check.StaleFile, Severity: check.Warning, At: d.File.At(d.File.Line(line)),
		Message: "this file is stale: it no longer matches " + m.relative(m.Path) + "; run dbt again, or open the preview",
		Related: []check.Related{{At: m.Place(v.Reader), Message: "the template"}},
	}}
}
