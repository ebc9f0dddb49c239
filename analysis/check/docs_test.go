package check_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dbtls/analysis/check"
	"dbtls/analysis/fixture"
)

// manualProject is what the manual's examples take for granted.
const manualProject = `
-- dbt_project.yml --
name: shop
profile: shop
vars: {unused: 1}
-- profiles.yml --
shop:
  target: dev
  outputs:
    dev: {type: postgres, dbname: shop, schema: dev}
-- seeds/orders.csv --
id,qty,cost,day_7
-- models/old_orders.sql --
{{ config(enabled=false) }}
-- models/salaries.sql --
{{ config(group='finance', access='private') }} select 1 as id
-- models/sources.yml --
sources: [{name: billing, tables: [{name: invoices}]}]
groups: [{name: finance, owner: {name: Finance}}]
-- models/docs.md --
{% docs orders %}Orders.{% enddocs %}
-- macros/cents.sql --
{% macro cents(column, scale=2) %}round({{ column }} / 100, {{ scale }}){% endmacro %}
-- dbt_packages/dates/dbt_project.yml --
name: dates
-- dbt_packages/dates/models/calendar.sql --
select 1 as id
-- dbt_packages/times/dbt_project.yml --
name: times
-- dbt_packages/times/models/calendar.sql --
select 1 as id
`

var example = regexp.MustCompile("(?s)(?:In `([^`]+)`:\n\n)?```diff\n(.*?)```")

func TestTheManualShowsEachCodeBrokenAndRepaired(t *testing.T) {
	page, err := os.ReadFile("../../docs/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(string(page), "\n### ")[1:]
	if len(sections) != len(check.Codes) {
		t.Fatalf("the manual has %d codes, and the table %d", len(sections), len(check.Codes))
	}
	for i, c := range check.Codes {
		t.Run(string(c.Code), func(t *testing.T) {
			if want := string(c.Code) + "\n\n" + c.Summary; !strings.HasPrefix(sections[i], want) {
				t.Fatalf("section %d does not start with %q", i+1, want)
			}
			// A page of text cannot show bytes that are not text.
			match := []string{"", "", "-select '\xff'\n+select 1\n"}
			if c.Code != "unreadable-file" {
				match = example.FindStringSubmatch(sections[i])
			}
			name := "models/example.sql"
			if match[1] != "" {
				name = match[1]
			}
			f := fixture.New(t, manualProject)
			findings := func(without byte) []check.Finding {
				var text strings.Builder
				for line := range strings.Lines(match[2]) {
					if line[0] != without {
						text.WriteString(line[1:])
					}
				}
				f.Write(name, text.String())
				return check.File(f.View(), f.Path(name))
			}
			if broken := findings('+'); !slices.ContainsFunc(broken, func(f check.Finding) bool { return f.Code == c.Code }) {
				t.Errorf("the broken example gives %v", broken)
			}
			for _, found := range findings('-') {
				t.Errorf("the repaired example has %s: %s", found.Code, found.Message)
			}
		})
	}
}
