package bridge

import (
	"strings"
	"testing"

	"dbtls/analysis/sql"
	"dbtls/analysis/warehouse/answers"
	"dbtls/render/adapter"
)

func TestOnlySingleQueriesAreSent(t *testing.T) {
	for _, c := range []struct{ dialect, sql, why string }{
		{"postgres", "/* a */ (SELECT 1) union select 2; -- b", ""},
		{"postgres", `select 'a; drop table t', "delete", t.update, 1 as merge, $$;$$ -- ; insert`, ""},
		{"postgres", "select 1\r\n-- a\r\nfrom t\r\n", ""},
		{"postgres", "select j ->> 'a', nextval_at, begin from t", ""},
		{"snowflake", "select insert(a, 1, 2, 'x'), v:update from t", ""},
		{"snowflake", "show tables in schema s", ""},
		{"duckdb", "from t", ""},
		{"databricks", "show create table t", ""},
		{"", "select a from t;", ""},

		{"postgres", " -- nothing", "is empty"},
		{"postgres", "Drop table t", "begins with DROP"},
		{"postgres", "explain analyze delete from t", "begins with EXPLAIN"},
		{"postgres", "select 1; select 2", "several statements"},
		{"postgres", `select '\'; drop table t --'`, "several statements"},
		{"postgres", "select 1 --\r; drop table t", "several statements"},
		{"postgres", "select 'a", "never ends"},
		{"postgres", "with d as (delete from t returning *) select * from d", "has DELETE"},
		{"postgres", "with d as (select 1) insert into t select * from d", "has INSERT"},
		{"postgres", "select * into copy from t", "has INTO"},
		{"postgres", "select 1. into copy", "has INTO"},
		{"postgres", "select * from t for update", "has UPDATE"},
		{"postgres", "select pg_catalog.setval('s', 1)", "calls setval"},
		{"snowflake", "select s.nextval", "calls nextval"},
		{"snowflake", "select 1 ->> drop table t", "several statements"},
		{"snowflake", "with p as procedure () returns int language sql as $$ $$ call p()", "procedure"},
		{"bigquery", "select 1 # '\n; drop table t -- '", "several statements"},
		{"sqlserver", "select 1 drop table t", "has DROP"},
		{"sqlserver", "select 1. drop table t", "has DROP"},
		{"sqlserver", "select next value for s", "calls next"},
		{"", `select '\'; drop table t --'`, "several statements"},
	} {
		got := refusal(answers.Question{Kind: answers.Query, SQL: c.sql}, sql.DialectFor(c.dialect))
		if (got == "") != (c.why == "") || !strings.Contains(got, c.why) {
			t.Errorf("%s: %q gives %q, want %q", c.dialect, c.sql, got, c.why)
		}
	}
	lookUp := answers.Question{Kind: answers.Columns, Relation: adapter.Address{Identifier: "t'; drop table t --"}}
	if refusal(lookUp, sql.DialectFor("postgres")) == "" {
		t.Error("a name that ends a string is looked up")
	}
}
