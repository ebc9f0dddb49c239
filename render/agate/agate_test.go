package agate_test

import (
	"strings"
	"testing"

	"dbtls/render/agate"
	"dbtls/render/jinjatest/recorded"
	"dbtls/render/value"
)

const python = `
import warnings
from decimal import Decimal as D
from dbt_common.clients.agate_helper import table_from_data_flat
warnings.simplefilter("ignore")
def result(columns, rows): return table_from_data_flat([dict(zip(columns, row)) for row in rows], columns)
table = result(["id", "name", "price", "flag"], [[2, "b", 1.5, True], [1, None, 2, False], [3, "a", None, True]])
empty, twice = result(["a"], []), result(["a", "a", "a"], [])
`

func names() recorded.Names {
	yes, no := value.Bool(true), value.Bool(false)
	return recorded.Names{
		"table": agate.NewTable([]string{"id", "name", "price", "flag"}, [][]value.Value{
			{value.Int(2), value.S("b"), value.Float(1.5), yes},
			{value.Int(1), value.None, value.Int(2), no},
			{value.Int(3), value.S("a"), value.None, yes},
		}),
		"empty": agate.NewTable([]string{"a"}, nil),
		"twice": agate.NewTable([]string{"a", "a", "a"}, nil),
		"D": &value.Func{Name: "D", Fn: func(_ value.Thread, args value.Args) (value.Value, error) {
			d, _ := agate.ParseDecimal(value.Str(args.Positional[0]))
			return d, nil
		}},
	}
}

func TestAgreesWithAgate(t *testing.T) { recorded.Check(t, "testdata/table.txt", names(), python) }

func TestWhatIsNotComputedIsUnknown(t *testing.T) {
	if got, err := names().Eval(t, "table.group_by('flag')"); err != nil || !strings.HasPrefix(got, "<group_by>") {
		t.Errorf("got %q, %v; want a placeholder", got, err)
	}
}
