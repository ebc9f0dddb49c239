package check_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/analysis/check"
	"dbtls/analysis/fixture"
)

// FuzzFile checks that any text gives findings and fixes that lie within their files.
func FuzzFile(f *testing.F) {
	a, err := txtar.ParseFile("testdata/reported.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			if isCode(folderOf(file.Name)) && strings.HasSuffix(file.Name, ".sql") {
				f.Add(string(file.Data), len(file.Data)/2)
			}
		}
	}
	project := fixture.New(f, string(txtar.Format(a)))
	v, path := project.View(), project.Path("models/valid/same_var_twice.sql")
	f.Fuzz(func(t *testing.T, text string, cut int) {
		// Half-typed text is the usual input.
		if cut >= 0 && cut < len(text) {
			text = text[:cut] + text[cut+1:]
		}
		if !utf8.ValidString(text) {
			return
		}
		v := v.WithText(path, text)
		for _, found := range check.File(v, path) {
			if found.At.File.Path != path || found.Message == "" || strings.ContainsAny(found.Message, "\r\n") {
				t.Errorf("%+v", found)
			}
			_ = found.At.Text()
			for _, r := range found.Related {
				_ = r.At.Text()
			}
			for _, fix := range check.Fixes(v, found) {
				if fix.Apply() == fix.File.Text {
					t.Errorf("%q changes nothing", fix.Title)
				}
			}
		}
	})
}
