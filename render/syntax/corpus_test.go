package syntax_test

import (
	_ "embed"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dbtls/render/jinjatest"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

var corpusDir = flag.String("corpus", "../../examples", "the folder whose .sql files are compared with Jinja2 and benchmarked")

//go:embed testdata/shapes.py
var shapesScript string

func corpus(t testing.TB) (paths, texts []string) {
	err := filepath.WalkDir(*corpusDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(path, ".sql") {
			return err
		}
		content, err := os.ReadFile(path)
		if f := source.Decode(path, content); f.Err == nil {
			paths, texts = append(paths, path), append(texts, f.Text)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files: %v", len(paths), err)
	}
	return paths, texts
}

func TestTreesAgreeWithJinja(t *testing.T) {
	paths, texts := corpus(t)
	var shapes [][]string
	jinjatest.Run(t, shapesScript, texts, &shapes)
	for i, want := range shapes {
		tmpl := syntax.Parse(source.NewFile(paths[i], texts[i]), syntax.Options{Definitions: "test materialization docs"})
		checkSpans(t, tmpl)
		if (want == nil) != (len(tmpl.Errors) > 0) {
			t.Errorf("%s: our errors are %v, and Jinja2 fails: %v", paths[i], tmpl.Errors, want == nil)
		} else if got := shape(nil, tmpl); want != nil && !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", paths[i], got, want)
		}
	}
	t.Logf("compared %d files", len(paths))
}

// shape lists the nodes as shapes.py does: each after those in it.
func shape(out []string, n syntax.Node) []string {
	visit := func(child syntax.Node) { out = shape(out, child) }
	var params []*syntax.Param
	switch n := n.(type) {
	case *syntax.Macro:
		params = n.Params
	case *syntax.CallBlock:
		params = n.Params
	case *syntax.Param:
		return out
	}
	for _, p := range params {
		visit(p.Name)
	}
	for _, p := range params {
		if p.Default != nil {
			visit(p.Default)
		}
	}
	syntax.Children(n, visit)
	kind := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax."))
	switch n := n.(type) {
	case *syntax.Data:
		return append(out, "data "+n.Text)
	case *syntax.String:
		return append(out, "const "+n.Value)
	case *syntax.Const:
		return append(out, "const "+value.Str(n.Value))
	case *syntax.Name:
		return append(out, "name "+n.Name)
	case *syntax.Filter:
		return append(out, "filter "+n.Name)
	case *syntax.Test:
		if out = append(out, "test "+n.Name); n.Negated {
			out = append(out, "not")
		}
	case *syntax.Attr:
		return append(out, "attr "+n.Name)
	case *syntax.Arg:
		if n.Name != "" {
			return append(out, "keyword "+n.Name)
		}
	case *syntax.Binary:
		return append(out, n.Op.String())
	case *syntax.Unary:
		return append(out, n.Op.String())
	case *syntax.Logical:
		return append(out, map[bool]string{true: "and", false: "or"}[n.And])
	case *syntax.List:
		return append(out, fmt.Sprint("list ", len(n.Items)))
	case *syntax.Tuple:
		return append(out, fmt.Sprint("tuple ", len(n.Items)))
	case *syntax.Dict:
		return append(out, fmt.Sprint("dict ", len(n.Pairs)))
	case *syntax.Cond:
		return append(out, "condexpr")
	case *syntax.Index:
		return append(out, "getitem")
	case *syntax.Call, *syntax.Concat, *syntax.Compare, *syntax.Slice, *syntax.For, *syntax.Macro, *syntax.CallBlock:
		return append(out, kind)
	}
	return out
}

func BenchmarkParse(b *testing.B) {
	_, texts := corpus(b)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	b.ReportAllocs()
	for b.Loop() {
		for _, text := range texts {
			parse(text)
		}
	}
}
