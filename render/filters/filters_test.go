package filters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/render/eval"
	"dbtls/render/filters"
	"dbtls/render/jinjatest"
	"dbtls/render/value"
)

// examples reads a section of testdata/examples.txt, whose lines are an expression, " => " and its result.
func examples(t *testing.T, section string) (templates, results []string) {
	archive, err := txtar.ParseFile("testdata/examples.txt")
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == section })
	for line := range strings.SplitSeq(strings.TrimSpace(string(archive.Files[i].Data)), "\n") {
		expression, result, _ := strings.Cut(line, " => ")
		templates, results = append(templates, "{{ "+expression+" }}"), append(results, strings.ReplaceAll(result, "⏎", "\n"))
	}
	return templates, results
}

func TestValues(t *testing.T) {
	templates, want := examples(t, "values")
	for i, template := range templates {
		if got := render(t, template, nil).String(); got != want[i] {
			t.Errorf("%s\n got %s\nwant %s", template, got, want[i])
		}
	}
	t.Run("as Jinja2 gives them", func(t *testing.T) {
		for i, got := range jinjatest.Render(t, templates) {
			if got.Text != want[i] {
				t.Errorf("%s\nJinja2 gives %v, not %s", templates[i], got, want[i])
			}
		}
	})
}

func TestErrors(t *testing.T) {
	templates, want := examples(t, "errors")
	for i, template := range templates {
		if got := render(t, template, nil); got.err == nil || !strings.HasSuffix(got.String(), want[i]) {
			t.Errorf("%s\n got %s\nwant %s", template, got, want[i])
		}
	}
}

func TestProvenanceAndUnknowns(t *testing.T) {
	scope := eval.Names{"u": value.NewUnknown(nil, "<u>", "needs a warehouse")}
	templates, want := examples(t, "origins")
	for i, template := range templates {
		if got := render(t, template, scope); got.err != nil || annotated(got.text) != want[i] {
			t.Errorf("%s\n got %s, %v\nwant %s", template, annotated(got.text), got.err, want[i])
		}
	}
}

// TestNamesAreJinja2s keeps the tables whole, and their signatures true.
func TestNamesAreJinja2s(t *testing.T) {
	const script = `
import inspect, json
from jinja2 import Environment

def parameters(f):
    try:
        found = inspect.signature(f).parameters.values()
    except ValueError:
        return []
    return [p.name for p in found if p.default is not p.empty]

e = Environment()
print(json.dumps([{n: parameters(f) for n, f in table.items() if n[0].isalpha()} for table in (e.filters, e.tests, e.globals)]))
`
	var tables []map[string][]string
	jinjatest.Run(t, script, nil, &tables)
	for i, docs := range [][]filters.Doc{filters.Filters(), filters.Tests(), filters.Globals()} {
		for _, doc := range docs {
			optional, ok := tables[i][doc.Name]
			if delete(tables[i], doc.Name); !ok {
				t.Errorf("Jinja2 has no %s", doc.Name)
			}
			rest := doc.Signature
			for _, name := range optional {
				if _, rest, ok = strings.Cut(rest, name+"="); !ok {
					t.Errorf("%s should have the optional parameters %v", doc.Signature, optional)
				}
			}
		}
		if diff := cmp.Diff(map[string][]string{}, tables[i]); diff != "" {
			t.Errorf("names are missing:\n%s", diff)
		}
	}
}

func BenchmarkOperations(b *testing.B) {
	const setup = `{% set name = 'Customer_ID' %}{% set names = 'id,name,Email,created_at,updated_at,status,amount,currency'.split(',') %}` +
		`{% set row = {'name': name, 'type': 'int', 'pk': true} %}{% set rows = [row] * 8 %}`
	for name, expression := range map[string]string{
		"arithmetic": "(i * 3 + 1) % 7 > 2",
		"concat":     "'t.' ~ name ~ '_' ~ i",
		"plus":       "'t.' + name",
		"equal":      "name == 'status'",
		"in":         "name in names",
		"attribute":  "row.name",
		"get":        "row.get('size', 0)",
		"lower":      "name | lower",
		"trim":       "name | trim",
		"replace":    "name | replace('_', ' ')",
		"split":      "name.split('_')",
		"join":       "names | join(', ')",
		"percent":    "'%s_%d' % (name, i)",
		"format":     "'{}_{}'.format(name, i)",
		"sort":       "names | sort",
		"map":        "rows | selectattr('pk') | map(attribute='name') | list",
		"int":        "'2024' | int",
		"default":    "row.size | default(0)",
	} {
		template := parse(setup + "{% for i in range(1000) %}{% do " + expression + " %}{% endfor %}")
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := eval.NewThread(b.Context(), eval.Config{}).Render(template, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
