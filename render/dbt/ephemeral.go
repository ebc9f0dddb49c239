package dbt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Each model of a chain repeats the CTEs of all before it, so without limits a project's SQL would grow with the square of the chain.
const (
	maxEphemeralDepth = 250
	maxEphemeralBytes = 32 << 20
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
	if compiled.Err != nil {
		compiled.SQL = sourcemap.Text{}
		return
	}
	if x.ctes.Len() == 0 {
		return
	}
	place, cause := placeOfCTEs(compiled.Own.String), compiled.ephemerals[0]
	compiled.SQL = withCTEs(compiled.Own, place, x.ctes.Text(), x.generated(cause))
	if place.inQuery {
		compiled.Note(result.Note{At: cause.At, Frame: cause.Frame, Reason: "dbt puts the CTE of " + cause.Node.Label() +
			" after a WITH in the middle of the query, which breaks it: begin the query with a CTE of its own"})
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
	if x.done[n] || x.into.Err != nil {
		return
	}
	if len(x.path) > maxEphemeralDepth {
		x.refuse(cause, fmt.Sprintf("use each other more than %d levels deep", maxEphemeralDepth))
		return
	}
	x.done[n], x.path = true, append(x.path, n)
	compiled := n.compileOwn(x.r, &x.request)
	for _, ref := range compiled.ephemerals {
		x.add(ref.Node, cause)
	}
	x.path = x.path[:len(x.path)-1]
	if x.ctes.Len()+len(compiled.Own.String) > maxEphemeralBytes {
		x.refuse(cause, fmt.Sprintf("have more than %d MB of SQL", maxEphemeralBytes>>20))
	}
	if x.into.Err != nil {
		return
	}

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

func (x *injection) refuse(cause Ref, excess string) {
	x.into.Err = &eval.Error{Frame: cause.Frame, Problem: source.Problem{At: cause.At, Code: syntax.CodeLimit,
		Message: "the ephemeral models behind this ref " + excess + ": make one of them a view or a table"}}
}

func (x *injection) generated(cause Ref) sourcemap.Segment {
	return sourcemap.Segment{From: cause.At, Frame: cause.Frame, Kind: sourcemap.Generated}
}

// withCTEs puts CTEs before those of a query, or gives it a WITH clause. As in dbt, only the first statement is kept.
func withCTEs(query sourcemap.Text, place ctePlace, ctes sourcemap.Text, origin sourcemap.Segment) sourcemap.Text {
	var b sourcemap.Builder
	b.WriteText(query.Slice(source.Span{End: place.at}))
	joint := ", "
	if !place.afterWith {
		b.Write("with", origin)
		joint = " "
	}
	b.WriteText(ctes)
	b.Write(joint, origin)
	b.WriteText(query.Slice(source.Span{Start: place.at, End: place.end}))
	return b.Text()
}

var (
	// sqlPiece is a piece of SQL as dbt's splitter reads it, whatever the warehouse. What is never closed runs to the end.
	sqlPiece = regexp.MustCompile(`\A(?s:(?:--|# )[^\n]*|/\*.*?(?:\*/|\z)|'(?:''|\\'|[^'])*(?:'|\z)|"(?:""|\\"|[^"])*(?:"|\z)|` +
		"`[^`]*`" + `|\$(?:[A-Za-z_]\w*)?\$|\.?[\w\x{80}-\x{10FFFF}][\w$#\x{80}-\x{10FFFF}]*\[?|[)\]]\[|\[[^\[\]]+\]|\s+|.)`)
	// statementTail is what stays with a statement after its semicolon.
	statementTail = regexp.MustCompile(`\A(?:[ \t]|--[^\n]*\n?)*`)
	// afterWhere are the words at which dbt ends a WHERE clause.
	afterWhere = strings.Fields("order group limit union except intersect having returning into")
)

// ctePlace is where CTEs go in a query.
type ctePlace struct {
	// at is the offset for them, and end that of the end of the first statement.
	at, end int
	// afterWith tells that they follow a WITH, and inQuery that it opens no clause, as in `timestamp with time zone`.
	afterWith, inQuery bool
}

// placeOfCTEs follows dbt, which takes the first WITH outside brackets, CASE and WHERE, wherever it stands.
func placeOfCTEs(sql string) ctePlace {
	skipSpace := func(i int) int { return len(sql) - len(strings.TrimLeftFunc(sql[i:], unicode.IsSpace)) }
	place := ctePlace{at: skipSpace(0), end: len(sql)}
	lastSemicolon, lastWith := strings.LastIndexByte(sql, ';'), len(sql)-len("with")
	for lastWith >= 0 && (sql[lastWith]|0x20 != 'w' || !strings.EqualFold(sql[lastWith:lastWith+len("with")], "with")) {
		lastWith--
	}
	var brackets, cases int
	var begun, inWhere bool
	for i := place.at; i <= lastSemicolon || !place.afterWith && i <= lastWith; {
		piece := sqlPiece.FindString(sql[i:])
		i += len(piece)
		switch word := strings.ToLower(piece); {
		case len(piece) > 1 && piece[0] == '$':
			body, _, _ := strings.Cut(sql[i:], piece)
			i = min(i+len(body)+len(piece), len(sql))
		case piece == "(":
			brackets++
		case piece[0] == ')':
			brackets--
		case brackets > 0:
		case piece == ";":
			place.end = i + len(statementTail.FindString(sql[i:]))
			return place
		case word == "case":
			cases++
		case word == "end":
			cases = max(cases-1, 0)
		case word == "select" || word == "from":
			begun = true
		case word == "where" || slices.Contains(afterWhere, word):
			inWhere = word == "where"
		case word == "with" && !place.afterWith && cases == 0 && !inWhere && !strings.HasPrefix(sql[i:], "("):
			place.at, place.afterWith, place.inQuery = skipSpace(i), true, begun
			if next := sqlPiece.FindString(sql[place.at:]); strings.EqualFold(next, "recursive") {
				place.at = skipSpace(place.at + len(next))
			}
		}
	}
	return place
}
