package sql_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/analysis/sql"
	"dbtls/render/source"
)

var (
	mark        = regexp.MustCompile(`«[a-z?!-]+:|»`)
	placeholder = regexp.MustCompile(`\B<[a-z']+>`)
)

type example struct{ dialect, marked, text string }

func examples(t testing.TB) (all []example) {
	archive, err := txtar.ParseFile("testdata/faults.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range archive.Files {
		for dialect := range strings.FieldsSeq(section.Name) {
			for line := range strings.Lines(string(section.Data)) {
				marked := strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n")
				all = append(all, example{dialect, marked, mark.ReplaceAllString(marked, "")})
			}
		}
	}
	return all
}

func parse(text, dialect string) *sql.Script {
	var opaque []source.Span
	for _, m := range placeholder.FindAllStringIndex(text, -1) {
		opaque = append(opaque, source.Span{Start: m[0], End: m[1]})
	}
	return sql.Parse(text, sql.DialectFor(dialect), opaque)
}

func marked(s *sql.Script) string {
	var b strings.Builder
	at := 0
	for _, f := range s.Faults {
		verdict := map[sql.Verdict]string{sql.NotEstablished: "?", sql.Accepted: "!"}[f.Verdict]
		fmt.Fprintf(&b, "%s«%s%s:%s»", s.Text[min(at, f.Start):f.Start], f.Code, verdict, s.Text[f.Start:f.End])
		at = f.End
	}
	return b.String() + s.Text[at:]
}

func TestFaults(t *testing.T) {
	for _, e := range examples(t) {
		for _, change := range []func(string) string{
			func(s string) string { return s },
			strings.NewReplacer("\n", "\r\n", "select", "SELECT", "from", "From", "union", "UNION").Replace,
		} {
			if got, want := marked(parse(change(e.text), e.dialect)), change(e.marked); got != want {
				t.Errorf("%s:\n got %q\nwant %q", e.dialect, got, want)
				break
			}
		}
	}
}

func TestFaultNamesItsNeighbours(t *testing.T) {
	for text, want := range map[string]string{
		"select a, /* x */ from t":            "a|,|from",
		"select 1 union select 2 select 3":    "2|union|select",
		"select a from t where a in ( )":      "(|in|)",
		"select a from t where a UNION  ALL ": "a|union all|",
	} {
		f := parse(text, "postgres").Faults[0]
		if got := text[f.Before.Start:f.Before.End] + "|" + f.Word + "|" + text[f.After.Start:f.After.End]; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// shapes are texts that grow in the ways that could cost a parser more than linear time or stack.
var shapes = []string{"(", "(select ", "case when ", "a + ", "not ", "interval ", "with a as (select 1) ", "select 1 ", "a ", "a.", "f(", "[", ")", ",",
	"left ", "x -> ", "select a as b c ", "union all with a as (select 1) select 1 ", "/*", "$a", "array<", "* replace ", "a is ", "from (", ";("}

func TestDeepAndLongTexts(t *testing.T) {
	for _, shape := range shapes {
		text := "select " + strings.Repeat(shape, 20_000)
		if s := sql.Parse(text, sql.DialectFor("duckdb"), nil); len(s.Statements) == 0 {
			t.Errorf("%q: no statement", shape)
		}
	}
	deep := "select " + strings.Repeat("(", 2*sql.MaxNesting) + "a," + strings.Repeat(")", 2*sql.MaxNesting)
	if s := parse(deep, "postgres"); len(s.Faults) > 0 || s.Statements[0].Query.Terms[0].Select.Items[0].Understood {
		t.Errorf("what lies past the nesting limit must be passed over, got %v", s.Faults)
	}
}

func FuzzParse(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.text, e.dialect)
	}
	f.Fuzz(func(t *testing.T, text, dialect string) {
		// Every prefix is a text that someone has half typed.
		for n := max(0, len(text)-150); n <= len(text); n++ {
			whole := source.Span{End: n}
			for _, fault := range parse(text[:n], dialect).Faults {
				for _, s := range []source.Span{fault.Span, fault.Before, fault.After, fault.Related} {
					if !whole.Covers(s) || s.Len() < 0 {
						t.Fatalf("%q: %+v lies outside the text", text[:n], fault)
					}
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat("select o.id, sum(case when o.state = 'paid' then o.total else 0 end) as paid\nfrom \"db\".\"main\".orders as o\n"+
		"left join customers c on c.id = o.customer_id -- every order\nwhere o.day >= date '2024-01-01'\ngroup by 1\nunion all\n", 50) + "select 1, 2"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		sql.Parse(text, sql.DialectFor("postgres"), nil)
	}
}

// BenchmarkShapes shows that time is linear: each shape has about the same speed at both sizes.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{10_000, 100_000} {
			text := "select " + strings.Repeat(shape, n)
			b.Run(fmt.Sprint(shape, n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					sql.Parse(text, sql.DialectFor("duckdb"), nil)
				}
			})
		}
	}
}
