package check

import (
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/spelling"
	"dbtls/render/dbt"
	"dbtls/render/value"
)

// findColumns finds the columns that no table has, and the sides of a union that differ in width.
func (o *output) findColumns(r run) {
	// Other models are known only as the current settings make them, so another setting is judged by its own SQL alone.
	refs := r.Reads.Refs
	if !r.setting.current() {
		refs = nil
	}
	if r.setting.emptied || !r.setting.current() && len(r.Notes) > 0 || r.failed() || len(o.garbled) > 0 || hasVariables(r) {
		return
	}
	script, doubt := o.script, ""
	if len(r.Log.Guesses) > 0 {
		script, doubt = columns.ParseCertain(r.Result, o.script.Dialect)
	}
	if doubt != "" {
		return
	}
	for _, found := range scope.Faults(script, columns.Tables(o.view.Reader, refs)) {
		code, severity, advice := UnknownColumn, Error, ""
		if found.Name == "" {
			code = UnionWidth
		}
		if columns.RestsOnCatalog(r.Result) || slices.ContainsFunc(found.Known, func(l *scope.List) bool { return l.Dated }) {
			severity, advice = Warning, ", going by catalog.json (`dbt docs generate` renews it)"
		}
		piece := o.piece(found.Span)
		o.add(code, severity, []repair.Piece{piece}, func(f *Finding) {
			f.Message = found.Message + advice
			if code == UnknownColumn {
				o.suggestColumn(f, found, piece)
			}
		})
	}
}

// hasVariables reports whether names are declared outside a node's SQL: a function's arguments, or a header's variables.
func hasVariables(r run) bool {
	if r.Node == nil {
		return false
	}
	header := r.Parsed.Config.GetStr("sql_header")
	return r.Node.Kind == dbt.Function || header != nil && value.Truth(header) || strings.Contains(r.File.Text, "set_sql_header")
}

func isOfColumns(f Finding) bool { return f.Code == UnknownColumn || f.Code == UnionWidth }

func (o *output) suggestColumn(f *Finding, found scope.Fault, piece repair.Piece) {
	var names []string
	for _, l := range found.Known {
		for _, c := range l.Columns {
			names = append(names, o.script.Dialect.Spell(c.Name))
		}
	}
	closest, sure := spelling.Closest(found.Name, names)
	if found.Stored != "" {
		closest, sure = []string{o.script.Dialect.Spell(found.Stored)}, true
	}
	f.Message += spelling.Hint(closest)
	// A name that was put together from parts has no text to correct.
	if piece.From.File == nil || piece.From.Text() != piece.Text {
		return
	}
	for _, name := range closest {
		f.proposals = append(f.proposals, repair.Rename(piece.From, name, sure && f.Severity == Error))
	}
}
