package pymodules_test

import (
	"strings"
	"testing"
	"time"

	"dbtls/render/jinjatest/recorded"
	"dbtls/render/pymodules"
	"dbtls/render/value"
)

const python = `
import ast, re, pytz, itertools as it
from datetime import date, datetime, time, timedelta
noon, york = datetime(2024, 7, 4, 12, 30, 5, 120000), pytz.timezone("America/New_York")
def literal(text): return [ast.literal_eval(text)]
`

func names(t testing.TB) recorded.Names {
	noon := time.Date(2024, 7, 4, 12, 30, 5, 120_000_000, time.UTC)
	n := recorded.Names{
		"re": pymodules.Re(), "pytz": pymodules.Pytz(), "it": pymodules.Itertools(),
		"noon": pymodules.NewNaiveDateTime(noon), "started": pymodules.NewDateTime(noon),
		"literal": &value.Func{Name: "literal", Fn: func(_ value.Thread, args value.Args) (value.Value, error) {
			if v, ok := pymodules.LiteralEval(value.Str(args.Positional[0])); ok {
				return value.NewList(v), nil
			}
			return nil, value.Errorf("ValueError", "not a literal")
		}},
	}
	module := pymodules.Datetime(func() time.Time { return noon.In(time.FixedZone("", 13*3600)) })
	for _, class := range []string{"date", "datetime", "time", "timedelta"} {
		n[class], _ = value.GetAttr(nil, module, class)
	}
	timezone, _ := value.GetAttr(nil, n["pytz"], "timezone")
	york, err := timezone.(value.Callable).Call(nil, value.Args{Positional: []value.Value{value.S("America/New_York")}})
	if err != nil {
		t.Fatal(err)
	}
	n["york"] = york
	return n
}

func TestAgreesWithPython(t *testing.T) {
	for _, topic := range []string{"datetime", "re", "itertools", "literals"} {
		t.Run(topic, func(t *testing.T) { recorded.Check(t, "testdata/"+topic+".txt", names(t), python) })
	}
}

// These depend on the clock, or on Python 3.11 and later.
func TestResults(t *testing.T) {
	for expression, want := range map[string]string{
		"date.today()":       "2024-07-05",
		"datetime.now()":     "2024-07-05 01:30:05.120000",
		"datetime.utcnow()":  "2024-07-04 12:30:05.120000",
		"datetime.now(york)": "2024-07-04 08:30:05.120000-04:00",
		"started":            "2024-07-04 12:30:05.120000+00:00",
		"datetime.fromisoformat('20240209T1011Z')":  "2024-02-09 10:11:00+00:00",
		"re.findall('(?:a|b)++b|(?>c+)', 'abb cc')": "['cc']",
	} {
		if got, err := names(t).Eval(t, expression); got != want || err != nil {
			t.Errorf("%s = %q, %v; want %q", expression, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for expression, want := range map[string]string{
		`re.match('(a|aa)+\\1$', 'a' * 90 ~ 'b')`: "backtracks too much",
		`re.compile('a' * 70000)`:                 "longer than 64 KB",
		`re.compile('(' * 300 ~ ')' * 300)`:       "nested more than 200",
		`literal('[' * 100000)`:                   "not a literal",
		`it.count() | list`:                       "",
		`it.product('ab', repeat=10**12) | first`: "",
	} {
		if _, err := names(t).Eval(t, expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", expression, err, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{`(?P<a>[^\W-]+?)\1{2,}`, `[1, {'a': b'\x00'}]`, `%Y-%m %z`, `\g<0>\`} {
		f.Add(seed)
	}
	n := names(f)
	f.Fuzz(func(t *testing.T, text string) {
		n["text"] = value.S(text)
		for _, expression := range []string{"re.sub(text, text, 'ab')", "re.sub('(a)', text, 'a')", "datetime.strptime(noon.strftime(text), text)", "datetime.fromisoformat(text)"} {
			_, _ = n.Eval(t, expression) // any result but a panic will do
		}
		if v, ok := pymodules.LiteralEval(text); ok && v == nil {
			t.Errorf("%q is a literal without a value", text)
		}
	})
}

// meter is a thread that only counts steps.
type meter struct {
	value.Thread
	steps int
}

func (m *meter) Spend(steps, _ int) error {
	m.steps += steps
	return nil
}

func TestASlowSearchCostsManySteps(t *testing.T) {
	match, _ := value.GetAttr(nil, pymodules.Re(), "match")
	var m meter
	args := value.Args{Positional: []value.Value{value.S("(a+)+$"), value.S(strings.Repeat("a", 15) + "b")}}
	if _, err := match.(value.Callable).Call(&m, args); err != nil || m.steps < 100 {
		t.Errorf("trying 16,384 ways cost %d steps, with the error %v", m.steps, err)
	}
}
