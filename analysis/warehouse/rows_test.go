package warehouse_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/warehouse"
	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/warehouse/dbttest"
)

func TestWhichQueryGivesTheRows(t *testing.T) {
	// This dbt only keeps what it is asked.
	link := warehouse.Link{Bridge: bridge.New(), Program: dbttest.Script(t, `printf %s "$DBTLS_PART_0" >asked`)}
	defer link.Bridge.Close()
	const ctes = "with a as (select 1 as x), b as (select x from a) select * from b"
	for template, want := range map[string]string{
		"$0" + ctes: ctes + " +limit",
		"with $0a as (select 1), b as (select 2) select * from b":                             "with a as (select 1 ) select * from a +limit",
		"with a as (select 1), b as (select 2$0) select 3":                                    "with a as (select 1), b as (select 2 ) select * from b +limit",
		"with a as (select 1) select $0* from a":                                              "with a as (select 1) select * from a +limit",
		"with \"A b\" (x) as ($0select 1 -- note\n), c as (select from where":                 `with "A b" (x) as (select 1 -- note ) select * from "A b" +limit`,
		"with a as (with i as ($0select 1) select 2 from i) select 3":                         "with a as (with i as (select 1 ) select * from i ) select * from a +limit",
		"with recursive a as ($0select * from b), b as (select 1) select 2":                   "with recursive a as (select * from b), b as (select 1 ) select * from a +limit",
		"with {% for n in 'pq' %}$0{{ n }} as (select 1),{% endfor %} z as (select 2) from z": "with p as (select 1 ) select * from p +limit",
		"with a as (select * from {{ re$0f('e') }}) select 1":                                 "with __dbt__cte__e as ( select 5 ), a as (select * from __dbt__cte__e ) select * from a +limit",
		"with a as ($0select 1) select {{ env_var('UNSET') }}":                                "with a as (select 1 ) select * from a +limit",
		"select * from t limit 5;$0":                                                          "select * from t limit 5",
		"select * from t fetch first 5 rows only$0":                                           "select * from t fetch first 5 rows only",
		"select format from (select * from t limit 5) where top > 1$0":                        "select format from (select * from t limit 5) where top > 1 +limit",

		"select {{ env_var('UNSET') }}$0":                         "error: the SQL has a part that is not known",
		"select 1 {% if env_var('UNSET') %}, 2{% endif %}$0":      "error: the SQL rests on a guess",
		"select * from {{ ref('absent') }}$0":                     "error: absent",
		"select {{ 1 + }}$0":                                      "error: the template does not compile",
		"select 1; drop table t$0":                                "error: has several statements",
		"with d as (delete from t returning *) select * from d$0": "error: has DELETE",
	} {
		f := fixture.New(t, "-- models/e.sql --\n{{ config(materialized='ephemeral') }}select 5\n-- models/m.sql --\n"+template)
		_, _, err := link.Rows(f.View(), warehouse.Document{Path: f.Cursor.Path, Cursor: f.Cursor.Offset}, 0)
		var asked []struct {
			SQL      string
			AddLimit bool `json:"add_limit"`
		}
		sent, _ := os.ReadFile(f.Path("asked"))
		if why, fails := strings.CutPrefix(want, "error: "); fails || json.Unmarshal(sent, &asked) != nil {
			if !fails || sent != nil || !strings.Contains(err.Error(), why) {
				t.Errorf("%s\nsent %s, with the error %v\nwant %s", template, sent, err, want)
			}
			continue
		}
		got := strings.Join(strings.Fields(asked[0].SQL), " ")
		if asked[0].AddLimit {
			got += " +limit"
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", template, got, want)
		}
	}
}
