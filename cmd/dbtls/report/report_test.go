package report_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dbtls/analysis/check"
	"dbtls/cmd/dbtls/report"
	"dbtls/render/source"
)

func write(t *testing.T, format string, colour bool) string {
	t.Helper()
	top := t.TempDir()
	project := filepath.Join(top, "shop")
	model := source.NewFile(filepath.Join(project, "models", "a, b.sql"), "select\r\n\t'表\x1b' as x, from t\r\n")
	macro := source.NewFile(filepath.Join(project, "macros", "m.sql"), "a\nb")
	comma := strings.Index(model.Text, ",")
	var b strings.Builder
	err := report.Formats[format](&b, report.Report{
		Project: project, Here: project, Repository: top, Version: "1", Colour: colour,
		Findings: []check.Finding{{
			Code: check.DanglingComma, Severity: check.Hint, Message: "100% [x]",
			At:      model.At(source.Span{Start: comma, End: comma + 1}),
			Related: []check.Related{{At: macro.At(source.Span{Start: 2, End: 3}), Message: "printed here"}},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextMarksTheCellsOfTheFault(t *testing.T) {
	want := "models/a, b.sql:2:11: hint: 100% [x] [dangling-comma]\n" +
		"  2 |  '表 ' as x, from t\n" +
		"    |            ^\n" +
		"  macros/m.sql:2:1: printed here\n\n"
	if diff := cmp.Diff(want, write(t, "text", false)); diff != "" {
		t.Error(diff)
	}
	if got := write(t, "text", true); !strings.Contains(got, "\x1b[1;36m,\x1b[0m") {
		t.Errorf("the fault has no colour: %q", got)
	}
}

func TestGitHubEscapesAndCountsFromTheRepository(t *testing.T) {
	want := "::notice file=shop/models/a%2C b.sql,line=2,endLine=2,col=11,endColumn=12,title=dangling-comma::100%25 [x]%0Ashop/macros/m.sql:2:1: printed here\n"
	if diff := cmp.Diff(want, write(t, "github", false)); diff != "" {
		t.Error(diff)
	}
}

func TestJSONKeepsToTheContract(t *testing.T) {
	var got []map[string]any
	if err := json.Unmarshal([]byte(write(t, "json", false)), &got); err != nil {
		t.Fatal(err)
	}
	delete(got[0], "related")
	want := []map[string]any{{
		"path": "models/a, b.sql", "line": 2.0, "column": 11.0, "end_line": 2.0, "end_column": 12.0,
		"severity": "hint", "code": "dangling-comma", "message": "100% [x]",
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSARIFPointsAtItsRuleAndFile(t *testing.T) {
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleIndex int
				Level     string
				Locations []struct {
					PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(write(t, "sarif", false)), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	result := run.Results[0]
	got := []string{run.Tool.Driver.Rules[result.RuleIndex].ID, result.Level, result.Locations[0].PhysicalLocation.ArtifactLocation.URI}
	if diff := cmp.Diff([]string{"dangling-comma", "note", "shop/models/a,%20b.sql"}, got); diff != "" {
		t.Error(diff)
	}
}
