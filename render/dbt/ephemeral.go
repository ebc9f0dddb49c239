package dbt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// injection gathers the CTEs of one node, each after those that it uses.
type injection struct {
	r       *snapshot.Reader
	request Request
	into    *Compiled
	ctes    sourcemap.Builder
	done    map[*Node]bool
	// path is the nodes whose CTEs are being gathered.
	path []*Node
}

func injectEphemerals(r *snapshot.Reader, n *Node, compiled *Compiled, request Request) {
	request.Trace, request.Tune = false, nil
	x := &injection{r: r, request: request, into: compiled, done: map[*Node]bool{}, path: []*Node{n}}
	for _, ref := range compiled.ephemerals {
		x.add(ref.Node, ref)
	}
	if x.ctes.Len() > 0 {
		compiled.SQL = withCTEs(compiled.Own, x.ctes.Text(), x.generated(compiled.ephemerals[0]))
	}
}

// add appends the CTE of an ephemeral model. The cause is the ref in the compiled node that led to it.
func (x *injection) add(n *Node, cause Ref) {
	if i := slices.Index(x.path, n); i >= 0 {
		var names []string
		for _, step := range append(x.path[i:len(x.path):len(x.path)], n) {
			names = append(names, step.Label())
		}
		x.into.Problems = append(x.into.Problems, result.Problem{Frame: cause.Frame, Problem: source.Problem{
			At: cause.At, Code: "ref-cycle", Name: n.Name, Message: "these models refer to each other: " + strings.Join(names, " → "),
		}})
		return
	}
	if x.done[n] {
		return
	}
	x.done[n], x.path = true, append(x.path, n)
	compiled := n.compileOwn(x.r, &x.request)
	for _, ref := range compiled.ephemerals {
		x.add(ref.Node, cause)
	}
	x.path = x.path[:len(x.path)-1]

	for _, note := range compiled.Notes {
		x.into.Note(note)
	}
	if x.ctes.Len() > 0 {
		x.ctes.Write(", ", x.generated(cause))
	}
	x.ctes.Write(" "+value.Str(n.Project.Config.Adapter.Ephemeral(compiled.Parsed.alias).Identifier())+" as (\n", x.generated(cause))
	if compiled.Err == nil {
		x.ctes.WriteText(compiled.Own)
	} else {
		x.ctes.Write("<"+n.Name+">", sourcemap.Segment{From: cause.At, Frame: cause.Frame, Kind: sourcemap.Placeholder})
	}
	if !compiled.Exact() && len(compiled.Notes) == 0 || compiled.Err != nil {
		x.into.Note(result.Note{At: cause.At, Frame: cause.Frame, Reason: fmt.Sprintf("the ephemeral model %s has an error", n.Label())})
	}
	x.ctes.Write("\n)", x.generated(cause))
}

func (x *injection) generated(cause Ref) sourcemap.Segment {
	return sourcemap.Segment{From: cause.At, Frame: cause.Frame, Kind: sourcemap.Generated}
}

// withCTEs puts CTEs before those of a query, or gives it a WITH clause. As in dbt, only the first statement is kept.
func withCTEs(query, ctes sourcemap.Text, origin sourcemap.Segment) sourcemap.Text {
	at, hasWith, end := insertionPoint(query.String)
	var b sourcemap.Builder
	b.WriteText(query.Slice(source.Span{End: at}))
	joint := ", "
	if !hasWith {
		b.Write("with", origin)
		joint = " "
	}
	b.WriteText(ctes)
	b.Write(joint, origin)
	b.WriteText(query.Slice(source.Span{Start: at, End: end}))
	return b.Text()
}

var (
	// sqlPiece is a piece of SQL as dbt's splitter reads it, whatever the warehouse.
	sqlPiece = regexp.MustCompile(`\A(?s:(?:--|# )[^\n]*|/\*.*?\*/|'(?:''|\\'|[^'])*'|"(?:""|\\"|[^"])*"|` + "`[^`]*`" + `|[\w$#\x{80}-\x{10FFFF}]+|\s+|.)`)
	// statementTail is what stays with a statement after its semicolon.
	statementTail = regexp.MustCompile(`\A(?:[ \t]|--[^\n]*\n?)*`)
)

// insertionPoint returns where CTEs go, whether that is inside a WITH clause, and where the first statement ends.
func insertionPoint(sql string) (at int, hasWith bool, end int) {
	skipSpace := func(i int) int { return len(sql) - len(strings.TrimLeftFunc(sql[i:], unicode.IsSpace)) }
	at = skipSpace(0)
	lastSemicolon := strings.LastIndexByte(sql, ';')
	// A WITH after the start of a query belongs to something else, such as `timestamp with time zone`.
	inQuery := false
	for i, depth := at, 0; i < len(sql) && (!hasWith && !inQuery || i <= lastSemicolon); {
		piece := sqlPiece.FindString(sql[i:])
		i += len(piece)
		switch {
		case piece == "(":
			depth++
		case piece == ")":
			depth--
		case depth > 0:
		case piece == ";":
			return at, hasWith, i + len(statementTail.FindString(sql[i:]))
		case strings.EqualFold(piece, "select"):
			inQuery = true
		case !hasWith && !inQuery && strings.EqualFold(piece, "with"):
			at, hasWith = skipSpace(i), true
			if next := sqlPiece.FindString(sql[at:]); strings.EqualFold(next, "recursive") {
				at = skipSpace(at + len(next))
			}
		}
	}
	return at, hasWith, len(sql)
}
