package columns

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/columns/scope"
	"dbtls/analysis/sql"
	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/value"
)

func (t Table) infer(r *snapshot.Reader) *List {
	n := t.Node
	var l *List
	switch {
	case n.Kind == dbt.Seed:
		l = t.seedColumns(r)
	case n.Python:
		l = &List{Why: n.Label() + " is a Python model"}
	default:
		l = t.fromSQL(r)
	}
	edited := t.editedSinceCatalog(r)
	if !l.Complete {
		l.newer = l.newer || edited
		return t.completed(r, l)
	}
	l.Why, l.newer = "", false
	if contract, ok := n.Parsed(r).Config.GetStr("contract").(*value.Dict); ok && contract.GetStr("enforced") == value.Bool(true) {
		// dbt builds such a table from its YAML, and refuses SQL that has other columns.
		if declared := t.declared(r); len(declared) == len(l.Columns) && len(missing(l.Columns, declared)) == 0 {
			l.Columns = typed(declared, l.Columns)
		}
	}
	if !edited {
		typed(l.Columns, t.catalogued(r))
	}
	return l
}

func (t Table) fromSQL(r *snapshot.Reader) *List {
	n := t.Node
	compiled := Compile(r, n, dbt.Request{OwnOnly: true})
	if len(compiled.Log.Unknowns) > 0 {
		// Only the source map tells where the placeholders are.
		compiled = Compile(r, n, dbt.Request{OwnOnly: true, Map: true})
	}
	l := &List{Origin: FromSQL}
	upstream := map[string]bool{}
	tables := tablesOf(r, compiled.Reads.Refs, func(read *List) { l.newer, upstream[read.Why] = l.newer || read.newer, true })
	script, doubt := ParseCertain(compiled.Result, t.Dialect())
	found := scope.Result(script, tables)
	if !found.Complete && doubt == "" && len(compiled.Log.Guesses) > 0 {
		// The guessed text is still the best hint of what the columns are.
		found, doubt = scope.Result(Parse(compiled.Own, t.Dialect()), tables), guessed
	}
	l.Complete, l.Why, l.maybe = found.Complete, found.Why, found.Maybe
	l.dated = found.Dated || RestsOnCatalog(compiled.Result)
	if !upstream[l.Why] {
		l.Why = "in " + n.Label() + ", " + l.Why
	}
	leaveOpen := func(why string) {
		if why != "" {
			l.Complete, l.Why = false, "in "+n.Label()+", "+why
		}
	}
	seen := map[string]bool{}
	for _, c := range found.Columns {
		switch {
		case c.Name == "":
			leaveOpen("a column has no alias")
		case seen[c.Name]:
			leaveOpen("two columns are named " + c.Name)
		default:
			l.Columns, seen[c.Name] = append(l.Columns, Column{c.Name, c.Type}), true
		}
	}
	leaveOpen(cmp.Or(doubt, builtOtherwise(compiled.Parsed)))
	if n.Kind == dbt.Snapshot {
		l.Columns = append(l.Columns, missing(t.snapshotColumns(compiled.Parsed.Config), l.Columns)...)
	}
	return l
}

var (
	// plainMaterializations build a table or view that has the columns of the query.
	plainMaterializations = []string{"view", "table", "incremental", "ephemeral", "snapshot", "seed", "materialized_view", "dynamic_table", "streaming_table", "external"}
	altersColumns         = regexp.MustCompile(`(?i)(add|drop|rename)[\s_]*column`)
)

// builtOtherwise returns why a node's table may not have the columns of its query, or nothing.
func builtOtherwise(parsed *dbt.Parsed) string {
	hooks := parsed.Config.GetStr("post-hook")
	switch {
	case !slices.Contains(plainMaterializations, parsed.Materialized):
		return "the materialization may change the columns"
	case hooks != nil && value.Truth(hooks) && altersColumns.MatchString(value.Str(hooks)):
		return "a hook changes the columns"
	}
	return ""
}

// snapshotColumns returns the columns that dbt adds to a snapshot.
func (t Table) snapshotColumns(config *value.Dict) (columns []Column) {
	names := []string{"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}
	if project.Text(config.GetStr("hard_deletes")) == "new_record" {
		names = append(names, "dbt_is_deleted")
	}
	renamed, _ := config.GetStr("snapshot_meta_column_names").(*value.Dict)
	for _, name := range names {
		columns = append(columns, Column{Name: t.Dialect().Stored(sql.Name{Text: cmp.Or(project.Text(renamed.GetStr(name)), name)})})
	}
	return columns
}

// Tables returns the tables that a render referred to, for binding its SQL. Each column is marked with its Table.
func Tables(r *snapshot.Reader, refs []dbt.Ref) scope.Tables {
	return tablesOf(r, refs, func(*List) {})
}

func tablesOf(r *snapshot.Reader, refs []dbt.Ref, onRead func(*List)) scope.Tables {
	named := make(map[string][]Table, len(refs))
	for _, ref := range refs {
		t := Table{ref.Node, ref.Source}
		if ref.ID() == "" || ref.Node != nil && !ref.Node.Referable() {
			continue
		}
		relation := t.relation(r)
		if t.Node != nil && t.Node.Parsed(r).Ephemeral() {
			relation = t.project().Config.Adapter.Ephemeral(relation.Identifier())
		}
		if name := unquoted.Replace(value.Str(relation.Render())); !slices.Contains(named[name], t) {
			named[name] = append(named[name], t)
		}
	}
	lists := map[Table]*scope.List{}
	return func(name []sql.Name) *scope.List {
		parts := make([]string, len(name))
		for i, part := range name {
			parts[i] = part.Text
		}
		found := named[unquoted.Replace(strings.Join(parts, "."))]
		if len(found) == 0 {
			return nil
		}
		// A source may name the table of a seed or model, which tells more.
		t := found[max(0, slices.IndexFunc(found, func(t Table) bool { return t.Node != nil }))]
		if lists[t] == nil {
			onRead(t.Columns(r))
			lists[t] = t.Scope(r)
		}
		return lists[t]
	}
}

var unquoted = strings.NewReplacer(`"`, "", "`", "", "[", "", "]", "")
