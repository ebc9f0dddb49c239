package lineage_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/lineage"
)

const project = `
-- models/sources.yml --
sources: [{name: raw, tables: [{name: t}]}]
-- models/a.sql --
select * from {{ source('raw', 't') }}
-- models/b.sql --
{% for m in ['a', 'a'] %} select * from {{ ref(m) }}, {{ ref('gone') }} {% endfor %}
-- models/sibling.sql --
select * from {{ ref('a') }}
-- models/c.sql --
select * from {{ ref('b') }}, {{ ref('a') }}
-- models/d.sql --
select * from {{ ref('c') }}
-- tests/t.sql --
select * from {{ ref('b') }}
-- models/x.sql --
select * from {{ ref('y') }}
-- models/y.sql --
select * from {{ ref('x') }}
`

func TestAround(t *testing.T) {
	f := fixture.New(t, project)
	for _, c := range []struct {
		focus        string
		depth, limit int
		// Each node is name:distance, then how many parents and children are left out.
		want string
	}{
		{"model.shop.b", 2, 9, "raw.t:-2 0/0, a:-1 0/1, b:0 0/0, c:1 0/0, d:2 0/0; 5 edges"},
		{"model.shop.b", 1, 9, "a:-1 1/1, b:0 0/0, c:1 0/1; 3 edges"},
		{"model.shop.b", 0, 9, "b:0 1/1; 0 edges"},
		{"model.shop.b", 2, 2, "a:-1 1/2, b:0 0/1; 1 edges; truncated"},
		{"source.shop.raw.t", 1, 9, "raw.t:0 0/0, a:1 0/3; 1 edges"},
		{"model.shop.x", 9, 9, "y:-1 0/0, x:0 0/0; 2 edges"},
	} {
		g := lineage.Around(f.View(), f.Path("models/b.sql"), c.focus, c.depth, c.limit)
		var nodes []string
		for _, n := range g.Nodes {
			nodes = append(nodes, fmt.Sprintf("%s:%d %d/%d", n.Name, n.Distance, n.MoreParents, n.MoreChildren))
		}
		got := fmt.Sprintf("%s; %d edges", strings.Join(nodes, ", "), len(g.Edges))
		if g.Truncated {
			got += "; truncated"
		}
		if got != c.want {
			t.Errorf("%s, depth %d, limit %d:\n got %s\nwant %s", c.focus, c.depth, c.limit, got, c.want)
		}
	}
	for file, want := range map[string]string{"models/b.sql": "model.shop.b", "tests/t.sql": "", "models/sources.yml": ""} {
		if got := lineage.Focus(f.View(), f.Path(file)); got != want {
			t.Errorf("the focus of %s is %q, want %q", file, got, want)
		}
	}
}
