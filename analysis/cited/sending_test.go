package cited_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/cited"
	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
	"dbtls/render/adapter/macros"
	"dbtls/render/jinjatest"
)

func profile(warehouse string) string {
	return "-- profiles.yml --\nshop: {target: dev, outputs: {dev: {type: " + warehouse + ", database: analytics, schema: dev}}}\n"
}

const (
	model = "-- models/a.sql --\nselect\n    'it''s' as id, t.bad\nfrom t\n"
	body  = "select\n    'it''s' as id, t.bad\nfrom t"
	// In each run file, the fault is on line 4.
	oneStatement  = "-- target/run/shop/models/a.sql --\n\ncreate table a as (\n" + body + "\n);\n"
	twoStatements = "-- target/run/shop/models/a.sql --\nset x = ';'; -- a header\ncreate table a as (\n" + body + "\n);\nalter table a;\n"
	executed      = "-- target/run/shop/models/a.sql --\nUSE [analytics];\n\nEXEC('create view a as select\n    ''it''''s'' as id, t.bad\nfrom t;');\n"
)

// The messages have the shapes that the warehouses' users report. Their numbers follow from the adapters' source.
func TestEachWarehouseCitesInItsOwnWay(t *testing.T) {
	for _, c := range []struct{ warehouse, run, message, want string }{
		{"snowflake", oneStatement, "000904 (42000): SQL compilation error: error line 3 at position 19\ninvalid identifier 'T.BAD'", "2:20"},
		{"snowflake", twoStatements, "SQL compilation error:\nsyntax error line 3 at position 17 unexpected ','.\nsyntax error line 4 at position 0 unexpected 'from'.", "2:18"},
		{"snowflake", twoStatements, "3", "2:5"},
		{"snowflake", oneStatement, "error line 4 at position 19\ninvalid identifier 'T.BAD'", "2:22 ?"},
		{"bigquery", oneStatement, "Unrecognized name: t at [5:20]", "2:20"},
		{"bigquery", twoStatements, "Query error: Name bad not found inside t at [5:22]", "2:22"},
		{"databricks", oneStatement, "[UNRESOLVED_COLUMN.WITH_SUGGESTION] A column or function parameter with name `t`.`bad` cannot be resolved. SQLSTATE: 42703; line 5 pos 19", "2:20"},
		{"databricks", oneStatement, "[PARSE_SYNTAX_ERROR] Syntax error at or near 'from'. SQLSTATE: 42601 (line 6, pos 0)\n\n== SQL ==\n-- line 1:1", "3:1"},
		{"databricks", oneStatement, "[CAST_INVALID_INPUT] The value cannot be cast.\n== SQL (line 5, position 5) ==", "2:5"},
		{"trino", oneStatement, `TrinoUserError(type=USER_ERROR, name=COLUMN_NOT_FOUND, message="line 5:20: Column 't.bad' cannot be resolved", query_id=1)`, "2:20"},
		{"trino", twoStatements, `message="line 4:1: mismatched input 'from'. Expecting: <expression>"`, "3:1"},
		{"athena", oneStatement, "COLUMN_NOT_FOUND: line 4:20: Column 't.bad' cannot be resolved", "2:20"},
		{"fabric", executed, "Msg 207, Level 16, State 1, Procedure a, Line 2 [Batch Start Line 0]\nInvalid column name 'bad'.", "2:22"},
		{"fabric", executed, "1", "1:1"},
		{"fabric", executed, `('42S22', "[42S22] [Microsoft][ODBC Driver 18 for SQL Server][SQL Server]Invalid column name 'bad'. (207) (SQLMoreResults)")`, "2:22 ?"},
		{"redshift", oneStatement, "column t.bad does not exist", "2:22 ?"},
		{"clickhouse", oneStatement, "5", "2:5 ?"},
	} {
		if got := where(fixture.New(t, profile(c.warehouse)+model+c.run), "a", c.message, ""); got != "a.sql:"+c.want {
			t.Errorf("%s, %q: got %s, want %s", c.warehouse, c.message, got, c.want)
		}
	}
}

func TestSeveralStatementsOfAModelAreRivals(t *testing.T) {
	const sql = "select 1,\n2);\nselect 3,\n(4"
	f := fixture.New(t, profile("snowflake")+"-- models/a.sql --\n"+sql+"\n-- target/run/shop/models/a.sql --\ncreate view a as ("+sql+");\n")
	for text, want := range map[string]string{"2": "a.sql:2:1 ?", "syntax error line 2 at position 1 unexpected '4'": "a.sql:4:2"} {
		if got := where(f, "a", text, ""); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTheQueryCommentMovesLines(t *testing.T) {
	for _, c := range []struct{ warehouse, setting, line string }{
		{"postgres", "", "5"},
		{"postgres", "query-comment:", "4"},
		{"postgres", "query-comment: ''", "4"},
		{"postgres", "query-comment: run by us", "5"},
		{"postgres", "query-comment: |\n  one\n  two\n  three", "7"},
		{"postgres", "query-comment: {append: true}", "4"},
		{"postgres", "query-comment: {job-label: true}", "5"},
		{"postgres", "query-comment: {comment: '{{ remark(node) }}'}", "6"},
		{"postgres", "query-comment: '{{ return(none) }}'", "4"},
		{"snowflake", "query-comment: {append: false}", "4"},
		{"databricks", "query-comment: {append: true}", "3"},
		{"athena", "query-comment: '{{ remark(node) }}'", "4"},
	} {
		f := fixture.New(t, profile(c.warehouse)+model+oneStatement+"-- dbt_project.yml --\nname: shop\nprofile: shop\n"+c.setting+
			"\n-- macros/m.sql --\n{% macro remark(node) %}\n{{ node.name }}\n{{ target.name }}\n{% endmacro %}")
		if got := where(f, "a", c.line, ""); got != "a.sql:2:5" {
			t.Errorf("%s, %q: line %s is %s", c.warehouse, c.setting, c.line, got)
		}
	}
}

// Without a run file or dbt's macros, the guess is the line that the macros would give.
func TestThePlainWrapperCountsAsDbtsUsuallyDoes(t *testing.T) {
	var long strings.Builder
	for i := range 60 {
		fmt.Fprintf(&long, "%d as c%d,\n", i, i)
	}
	for _, warehouse := range strings.Fields("postgres duckdb redshift snowflake bigquery databricks spark trino fabric sqlserver") {
		for _, kind := range []string{"view", "table", "incremental", "incremental later"} {
			as, later := strings.CutSuffix(kind, " later")
			archive := profile(warehouse) + "-- models/a.sql --\n{{ config(materialized='" + as + "') }}select " + long.String() + "1 as last\n"
			ours, theirs := fixture.New(t, archive), fixture.New(t, archive, "VIRTUAL_ENV="+jinjatest.Environment(t))
			for _, f := range []*fixture.Fixture{ours, theirs} {
				f.Workspace.SetSettings(workspace.Settings{Incremental: later})
			}
			if theirs.View().Projects()[0].Builtin.Origin != macros.Installation {
				break
			}
			if got, want := where(ours, "a", "50", cited.Warehouse), where(theirs, "a", "50", cited.Warehouse); got != strings.TrimSuffix(want, " ?")+" ?" {
				t.Errorf("%s, %s: got %s, want %s", warehouse, kind, got, want)
			}
		}
	}
}
