package scope_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/analysis/columns/scope"
	"dbtls/analysis/sql"
	"dbtls/render/source"
)

func tables(name []sql.Name) *scope.List {
	columns, ok := map[string]string{"t": "id:int a:text b", "u": "c id", "o": "x"}[name[0].Text]
	if !ok {
		return nil
	}
	l := &scope.List{Complete: name[0].Text != "o"}
	for c := range strings.FieldsSeq(columns) {
		name, typ, _ := strings.Cut(c, ":")
		l.Columns = append(l.Columns, &scope.Column{Name: name, Type: typ})
	}
	return l
}

var (
	placeholder = regexp.MustCompile(`<\w+>`)
	unmark      = strings.NewReplacer("«", "", "»", "")
)

func parse(text, dialect string) *sql.Script {
	var opaque []source.Span
	for _, m := range placeholder.FindAllStringIndex(text, -1) {
		opaque = append(opaque, source.Span{Start: m[0], End: m[1]})
	}
	return sql.Parse(text, sql.DialectFor(dialect), opaque)
}

func show(l *scope.List) string {
	var words []string
	for _, c := range l.Columns {
		words = append(words, strings.TrimSuffix(cmp.Or(c.Name, "?")+":"+c.Type, ":"))
	}
	if !l.Complete {
		words = append(words, "...")
	}
	return strings.Join(words, " ")
}

func eachExample(t testing.TB, check func(dialect, marked, want string)) {
	archive, err := txtar.ParseFile("testdata/results.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range archive.Files {
		for dialect := range strings.FieldsSeq(section.Name) {
			for line := range strings.Lines(string(section.Data)) {
				i := strings.LastIndex(line, " => ")
				check(dialect, line[:i], strings.TrimSpace(line[i+4:]))
			}
		}
	}
}

func TestResultsAndFaults(t *testing.T) {
	eachExample(t, func(dialect, marked, want string) {
		script := parse(unmark.Replace(marked), dialect)
		binding := scope.Bind(script, tables)
		for _, l := range []*scope.List{binding.Result, scope.Result(script, tables)} {
			if got := show(l); got != want {
				t.Errorf("%s: %s\n got %s\nwant %s", dialect, marked, got, want)
				break
			}
		}
		got, at := "", 0
		for _, f := range binding.Faults {
			got, at = got+script.Text[at:f.Start]+"«"+script.Text[f.Start:f.End]+"»", f.End
		}
		if got += script.Text[at:]; got != marked {
			t.Errorf("%s:\n got %s\nwant %s", dialect, got, marked)
		}
	})
}

func TestStarsThatDoubleStopAtTheLimit(t *testing.T) {
	text := "with c0 as (select * from t)"
	for i := range 60 {
		text += fmt.Sprintf(", c%d as (select * from c%d x, c%[2]d y)", i+1, i)
	}
	if l := scope.Result(parse(text+" select * from c60", "postgres"), tables); l.Complete || l.Why != "there are too many columns" {
		t.Errorf("got complete %v: %s", l.Complete, l.Why)
	}
}

func FuzzBind(f *testing.F) {
	eachExample(f, func(dialect, marked, _ string) { f.Add(unmark.Replace(marked), dialect) })
	f.Fuzz(func(t *testing.T, text, dialect string) {
		for n := max(0, len(text)-150); n <= len(text); n++ {
			for _, u := range scope.Bind(parse(text[:n], dialect), tables).Uses {
				if u.End > n || u.Len() < 0 {
					t.Fatalf("%q: %v lies outside the text", text[:n], u.Span)
				}
			}
		}
	})
}

var splices = flag.Int("splices", 10_000, "how many texts TestSplicedQueries tries")

// Words of valid queries in a wrong order reach more of the parser and the binder than changed bytes do.
func TestSplicedQueries(t *testing.T) {
	var words, dialects []string
	split := regexp.MustCompile(`<\w+>|\w+|'[^']*'|[-:=>|]+|\S`)
	eachExample(t, func(dialect, marked, _ string) {
		words, dialects = append(words, split.FindAllString(unmark.Replace(marked), -1)...), append(dialects, dialect)
	})
	random := rand.New(rand.NewPCG(1, 2))
	for range *splices {
		text := "select"
		for range 1 + random.IntN(8) {
			at := random.IntN(len(words))
			text += " " + strings.Join(words[at:min(at+1+random.IntN(7), len(words))], " ")
		}
		script := parse(text, dialects[random.IntN(len(dialects))])
		if whole, alone := show(scope.Bind(script, tables).Result), show(scope.Result(script, tables)); whole != alone {
			t.Fatalf("%s: Bind gives %s, but Result gives %s", text, whole, alone)
		}
	}
}
