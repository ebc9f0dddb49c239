package columns

import (
	"slices"
	"strings"

	"dbtls/analysis/warehouse/answers"
	"dbtls/render/adapter"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Compile compiles a node, and answers its questions about the project's own tables from their inferred
// columns. Each such answer leaves a note on the result. What the live warehouse has said comes first,
// or the Warehouse of the request in its place.
func Compile(r *snapshot.Reader, n *dbt.Node, request dbt.Request) *dbt.Compiled {
	w := &warehouse{Warehouse: request.Warehouse, r: r, node: n}
	if w.Warehouse == nil && request.Vary.Target != "" {
		w.Warehouse = adapter.Offline{}
	} else if w.Warehouse == nil {
		w.Warehouse = &answers.Lookup{Reader: r, Project: n.Project}
	}
	live, isLive := w.Warehouse.(*answers.Lookup)
	if isLive {
		live.Definition = w.definition
	}
	request.Warehouse = w
	compiled := n.Compile(r, request)
	if isLive {
		compiled.Reads.Answered, w.notes = live.Oldest, append(live.Notes, w.notes...)
	}
	for _, note := range w.notes {
		compiled.Note(note)
	}
	return compiled
}

// RestsOnCatalog reports whether Compile answered a render from catalog.json, which may be out of date.
func RestsOnCatalog(res *result.Result) bool {
	return slices.ContainsFunc(res.Notes, func(n result.Note) bool { return strings.Contains(n.Reason, string(FromCatalog)) })
}

type warehouse struct {
	adapter.Warehouse
	r     *snapshot.Reader
	node  *dbt.Node
	notes []result.Note
	// near has the tables that the node refers to, by address. It is made at first use.
	near map[address]Table
}

// Columns implements adapter.Warehouse. An open list ends with an unknown, so that nothing rests on its being whole.
func (w *warehouse) Columns(t value.Thread, relation *adapter.Relation) ([]*adapter.Column, bool) {
	if columns, ok := w.Warehouse.Columns(t, relation); ok {
		return columns, true
	}
	table, ok := w.find(relation)
	if !ok {
		return nil, false
	}
	return w.columnsOf(t, table)
}

// OwnColumns implements dbt.OwnColumns.
func (w *warehouse) OwnColumns(t value.Thread) ([]*adapter.Column, bool) {
	told := len(w.notes)
	columns, ok := w.columnsOf(t, Table{Node: w.node})
	if len(w.notes) > told {
		// The call is in one of dbt's own macros, which is no place to send the user.
		w.notes[told].At.File = nil
	}
	return columns, ok
}

func (w *warehouse) columnsOf(t value.Thread, table Table) ([]*adapter.Column, bool) {
	l := table.Columns(w.r)
	if len(l.Columns) == 0 {
		return nil, false
	}
	columns := make([]*adapter.Column, len(l.Columns))
	for i, c := range l.Columns {
		columns[i] = table.project().Config.Adapter.NewColumn(c.Name, c.Type)
	}
	if !l.Complete {
		columns = append(columns, nil)
	}
	w.note(t, l.Note(table))
	return columns, true
}

// Relation implements adapter.Warehouse. What a node refers to is there by the time that dbt builds it.
func (w *warehouse) Relation(t value.Thread, relation *adapter.Relation) (string, bool) {
	if kind, ok := w.Warehouse.Relation(t, relation); ok {
		return kind, true
	}
	table, ok := w.find(relation)
	// Packages ask whether a source is there because it may well not be.
	if !ok || table.Source != nil && !table.Columns(w.r).Complete {
		return "", false
	}
	w.note(t, table.Name()+" is taken to exist in the warehouse")
	if table.Node != nil {
		if as := table.Node.Parsed(w.r).Materialized; as == "view" || as == "materialized_view" {
			return as, true
		}
	}
	return "table", true
}

func (w *warehouse) definition(relation *adapter.Relation) *source.File {
	if table, ok := w.find(relation); ok && table.Node != nil {
		return w.r.Read(table.Node.Path)
	}
	return nil
}

func (w *warehouse) note(t value.Thread, reason string) {
	if !slices.ContainsFunc(w.notes, func(n result.Note) bool { return n.Reason == reason }) {
		w.notes = append(w.notes, result.Note{At: t.Site(), Frame: t.Frame(), Reason: reason})
	}
}

// address is the name of a relation, in lower case.
type address struct{ database, schema, identifier string }

func addressOf(r *adapter.Relation) address {
	part := func(v value.Value) string {
		s, _ := v.(value.String)
		return strings.ToLower(unquoted.Replace(s.Text))
	}
	return address{part(r.Database()), part(r.Schema()), part(r.Identifier())}
}

// find returns the table of the project that a relation names. It is never the node's own, which may not be built yet.
func (w *warehouse) find(relation *adapter.Relation) (Table, bool) {
	if w.near == nil {
		w.near = map[address]Table{}
		w.addParents(w.node, map[*dbt.Node]bool{w.node: true})
	}
	wanted := addressOf(relation)
	if t, ok := w.near[wanted]; ok {
		return t, true
	}
	p := w.node.Project
	if wanted == addressOf(w.node.Parsed(w.r).Relation) {
		return Table{}, false
	}
	if n := builtAt(w.r, p, relation); n != nil {
		return Table{Node: n}, true
	}
	t, ok := snapshot.Memo(w.r, &p.Memos, sourcesKey{}, func(r *snapshot.Reader) map[address]Table {
		all := map[address]Table{}
		for _, s := range p.Sources(r) {
			all[addressOf(s.Relation(r))] = Table{Source: s}
		}
		return all
	})[wanted]
	return t, ok
}

type sourcesKey struct{}

// builtAt returns the node that dbt builds as a relation of the node's own name, or nil.
func builtAt(r *snapshot.Reader, p *dbt.Project, relation *adapter.Relation) *dbt.Node {
	wanted := addressOf(relation)
	for _, n := range slices.Concat(p.Named(r, value.Str(relation.Identifier())), p.Named(r, wanted.identifier)) {
		if parsed := n.Parsed(r); parsed.Enabled && parsed.Stored && relation.Unknown() == nil && addressOf(parsed.Relation) == wanted {
			return n
		}
	}
	return nil
}

// addParents also adds those of ephemeral parents, which are compiled along with the node.
func (w *warehouse) addParents(n *dbt.Node, seen map[*dbt.Node]bool) {
	for _, ref := range n.Parents(w.r) {
		t := Table{ref.Node, ref.Source}
		switch {
		case ref.ID() == "" || seen[ref.Node]:
		case ref.Node != nil && ref.Node.Parsed(w.r).Ephemeral():
			seen[ref.Node] = true
			w.addParents(ref.Node, seen)
		case w.near[addressOf(t.relation(w.r))].Node == nil:
			w.near[addressOf(t.relation(w.r))] = t
		}
	}
}
