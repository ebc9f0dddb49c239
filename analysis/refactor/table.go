package refactor

import (
	"slices"
	"strings"

	"dbtls/analysis/outline"
	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/adapter"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// These bound the tokens of a selection that are read, its names that get fixes, and the fixes of one name.
const maxTokens, maxTables, maxChoices = 500, 10, 10

// TablesToRefs returns the ways to turn the table names that a selection touches into ref() or source().
// A fix is Preferred if it is the only one that gives the very table.
func TablesToRefs(v workspace.View, path string, selection source.Span) (fixes []patch.Fix) {
	d := v.Document(path)
	if d == nil || d.Template == nil || d.Role != dbt.NodeFile && d.Role != dbt.MacroFile {
		return nil
	}
	s, ctes, tables := outline.WrittenSQL(d), cteNames(d), 0
	first := max(s.IndexAt(selection.Start)-1, 0)
	for first > 0 && continuesName(s, first) {
		first--
	}
	for i := first; i < min(len(s.Tokens), first+maxTokens) && int(s.Tokens[i].Start) <= selection.End && tables < maxTables; i++ {
		if !s.Is(i, sql.Word, sql.QuotedName, sql.Opaque) || !beginsTable(s, i) {
			continue
		}
		span := s.Tokens[i].Span()
		for ; continuesName(s, i+1); i++ {
			span.End = int(s.Tokens[i+1].End)
		}
		parts := partsOf(d.File.At(span).Text(), s.Text[span.Start:span.End])
		isCTE := len(parts) == 1 && ctes[strings.ToLower(parts[0])]
		if span.End >= selection.Start && !s.Is(i+1, sql.Open) && parts[len(parts)-1] != "" && !isCTE && !isRaw(d, span) {
			fixes, tables = append(fixes, refFixes(v, d, span, parts)...), tables+1
		}
	}
	return fixes
}

// partsOf splits a dotted name and drops its quotes. A part that Jinja prints is empty.
func partsOf(written, masked string) (parts []string) {
	for part := range strings.SplitSeq(masked, ".") {
		if strings.HasPrefix(written, part) {
			parts = append(parts, sql.Unquote(part))
		} else {
			parts = append(parts, "")
		}
		written = written[min(len(part)+1, len(written)):]
	}
	return parts
}

// cteNames returns the names of a document's CTEs in lower case.
func cteNames(d *workspace.Document) map[string]bool {
	names := map[string]bool{}
	for _, cte := range outline.CTEs(d) {
		names[strings.ToLower(sql.Unquote(cte.Name))] = true
	}
	return names
}

func isRaw(d *workspace.Document, span source.Span) bool {
	return syntax.Innermost[*syntax.Raw](syntax.PathAt(d.Template, span.Start)) != nil
}

// refFixes offers the tables that agree with the most parts of a name. It need not be all:
// a name in a query is often that of production, while the target is for development.
func refFixes(v workspace.View, d *workspace.Document, span source.Span, parts []string) (fixes []patch.Fix) {
	p, r := d.Project, v.Reader
	var best []dbt.Target
	most := 1
	offer := func(agreed int, t dbt.Target) {
		if agreed > most {
			most, best = agreed, nil
		}
		if agreed == most {
			best = append(best, t)
		}
	}
	for _, s := range p.Sources(r) {
		// A source is in the same schema for every target.
		agreed := partsAgreed(s.Relation(r), parts)
		if agreed > 0 && s.Enabled(r) && (agreed >= min(len(parts), 2) || slices.Contains([]string{"", s.SourceName}, parts[len(parts)-2])) {
			offer(agreed, dbt.Target{Func: "source", Name: s.SourceName, Table: s.Name})
		}
	}
	nodes := p.Nodes(r)
	agreed := make([]int, len(nodes))
	workspace.Each(v, len(nodes), func(v workspace.View, i int) {
		if n := nodes[i]; n.Referable() && n.Path != d.File.Path && v.Err() == nil {
			if parsed := n.Parsed(v.Reader); parsed.Enabled && parsed.Stored {
				agreed[i] = partsAgreed(parsed.Relation, parts)
			}
		}
	})
	for i, n := range nodes {
		if agreed[i] >= most {
			offer(agreed[i], refTo(v, d, n))
		}
	}
	for _, t := range best[:min(len(best), maxChoices)] {
		fixes = append(fixes, patch.Fix{
			Title: "Replace " + d.File.At(span).Text() + " with " + t.String(), File: d.File,
			Edits: []patch.Edit{{Span: span, Text: "{{ " + t.String() + " }}"}}, Preferred: len(best) == 1 && most == len(parts),
		})
	}
	return fixes
}

// partsAgreed counts the parts of a name that are a relation's, from the table outwards.
func partsAgreed(relation *adapter.Relation, parts []string) (count int) {
	for _, own := range [...]value.Value{relation.Identifier(), relation.Schema(), relation.Database()} {
		if count == len(parts) {
			break
		}
		if text, ok := value.AsString(own); !ok || !strings.EqualFold(text.Text, parts[len(parts)-1-count]) {
			break
		}
		count++
	}
	return count
}

// refTo returns the shortest ref that means a node in a document.
func refTo(v workspace.View, d *workspace.Document, n *dbt.Node) dbt.Target {
	t := dbt.Target{Func: "ref", Name: n.Name, Version: n.Version}
	if found, problem := d.Project.Resolve(v.Reader, d.Package.Name, "", t.Name, t.Version); found != n || problem != nil {
		t.Package = n.Package.Name
	}
	return t
}
