package refactor_test

import (
	"path/filepath"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/patch"
	"dbtls/analysis/refactor"
	"dbtls/render/source"
)

// A case that ends in "→ NAME" renames what is at the cursor, and one that ends in "→ FROM TO" moves a file.
// Any other asks for refs in place of tables. The answer has each line that changes.
func TestRefactor(t *testing.T) {
	fixture.Typing(t, func(f *fixture.Fixture) []string {
		path, offset := f.Cursor.Path, f.Cursor.Offset
		text, request, _ := strings.Cut(f.View().File(path).Text, " → ")
		f.Workspace.Open(path, text)
		var change *refactor.Change
		var err error
		switch from, to, isMove := strings.Cut(request, " "); {
		case request == "":
			return tables(f)
		case isMove:
			change, err = refactor.FilesMoved(f.View(), []refactor.Move{{From: f.Path(from), To: f.Path(to)}})
		default:
			change, err = refactor.Rename(f.View(), path, offset, request)
			if at, refusal := refactor.Prepare(f.View(), path, offset); err == nil && (refusal != nil || at.File == nil) {
				t.Errorf("%s is renamed, but Prepare gives %v", text, refusal)
			}
		}
		if err != nil {
			return []string{err.Error()}
		}
		var lines []string
		for _, fix := range change.Files {
			lines = append(lines, changedLines(f.Rel(fix.File.Path), fix)...)
		}
		for _, move := range change.Moves {
			lines = append(lines, f.Rel(move.From)+" becomes "+filepath.Base(move.To))
		}
		return orNone(lines)
	})
}

func tables(f *fixture.Fixture) (lines []string) {
	for _, fix := range refactor.TablesToRefs(f.View(), f.Cursor.Path, source.Span{Start: f.Cursor.Offset, End: f.Cursor.Offset}) {
		lines = append(lines, changedLines(map[bool]string{true: "preferred", false: "offered"}[fix.Preferred], fix)...)
	}
	return orNone(lines)
}

func changedLines(label string, fix patch.Fix) (lines []string) {
	before := strings.Split(fix.File.Text, "\n")
	for i, line := range strings.Split(fix.Apply(), "\n") {
		if line != before[i] {
			lines = append(lines, label+": "+strings.TrimSpace(line))
		}
	}
	return lines
}

func orNone(lines []string) []string { return append(lines, "none")[:max(len(lines), 1)] }
