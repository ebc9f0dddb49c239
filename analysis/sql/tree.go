package sql

import "dbtls/render/source"

// Statement is the text between two semicolons.
type Statement struct {
	source.Span
	// Query is the statement itself, or the query inside CREATE ... AS or INSERT. It is nil for others.
	Query *Query
	// Understood tells that the statement is or holds a query, and that no token of it was passed over.
	Understood bool
}

// Query is a query with its common table expressions.
type Query struct {
	// Span runs from the token before the query to the token after it, so that it holds a cursor at either edge.
	source.Span
	With      []*CTE
	Recursive bool
	// WithUnderstood is false when the WITH clause may define more names than With has.
	WithUnderstood bool
	// Terms are the sides of the set operations, in order. A query that has none has one term.
	Terms []Term
	// Tail holds what follows the last of several terms, or a term in brackets: ORDER BY, LIMIT.
	Tail []Expr
	// Understood is false when tokens that could change the result's columns were passed over.
	Understood bool
}

// CTE is a common table expression.
type CTE struct {
	Name    Name
	Columns []Name
	// Query is nil when the body is not a query.
	Query *Query
}

// Term is one side of a set operation. At most one of Select, Values and Query is set.
type Term struct {
	// Operator joins the term to those before it: "union all", "except". It is empty for the first.
	Operator string
	// ByName tells that the operator matches columns by name and not by position.
	ByName bool
	Select *Select
	Values *Values
	Query  *Query
}

// Values is a VALUES list.
type Values struct {
	source.Span
	// First is the first row.
	First []Expr
	// Understood tells that First has every column of the row.
	Understood bool
}

// Select is one SELECT with its clauses.
type Select struct {
	// Span runs from the first keyword up to the token that follows the last clause.
	source.Span
	Items []Item
	From  []*Table
	// Clauses are the other expressions, such as those of ON, WHERE and GROUP BY.
	Clauses []Expr
	// ItemsUnderstood tells that Items has exactly the members of the select list.
	ItemsUnderstood bool
	// FromUnderstood tells that From has everything that brings columns into scope.
	FromUnderstood bool
}

// Item is a member of a select list: a star, or an expression with an optional alias.
type Item struct {
	Expr
	Alias Name
	Star  *Star
}

// Star is * or t.* with what modifies it.
type Star struct {
	// Span is the star alone.
	source.Span
	Qualifier []Name
	Except    []Name
	Replace   []Item
	Rename    []Rename
}

// Rename is one pair of a star's RENAME.
type Rename struct{ From, To Name }

// Table is an item of a FROM clause.
type Table struct {
	source.Span
	Kind TableKind
	// Name is the dotted name of a named table or of a function.
	Name []Name
	// Query is the body of a Derived table.
	Query *Query
	// Args are a function's arguments.
	Args    Expr
	Alias   Name
	Columns []Name
	Lateral bool
	// Joined tells that a JOIN, and not a comma, stands before the table.
	Joined bool
	// Natural and Using tell which columns the table shares with those before it.
	Natural bool
	Using   []Name
	// Filters tells that the join is a semi or anti join, which adds no columns to a star.
	Filters bool
}

// TableKind tells where a table's rows come from.
type TableKind uint8

// The kinds of table.
const (
	// Unread is a placeholder, a pivot, or anything else whose columns the syntax does not tell.
	Unread TableKind = iota
	Named
	Derived
	Function
)

// Expr is what column analysis needs of an expression.
type Expr struct {
	source.Span
	Place Place
	Kind  ExprKind
	// Name is the function of a Call.
	Name Name
	// Type is the target of a Cast, as written.
	Type string
	// Refs are the column references, less the parameters of lambdas and those inside Queries.
	// A Column has just one.
	Refs    []Ref
	Queries []*Query
	// Understood is false when part of the expression was passed over. Refs may then hold other words.
	Understood bool
}

// ExprKind is the outermost form of an expression, brackets aside.
type ExprKind uint8

// The forms of expression.
const (
	Other ExprKind = iota
	Column
	// CastColumn is a Cast of a column alone.
	CastColumn
	Cast
	Call
)

// Ref is a dotted name in an expression: a column, with any qualifiers before it and fields after it.
type Ref struct {
	Parts []Name
	// Doubtful tells that the name may be something else, such as the day in dateadd(day, 1, d).
	Doubtful bool
}

// Name is an identifier. The zero Name is an absent one.
type Name struct {
	source.Span
	// Text has no quotes.
	Text   string
	Quoted bool
	// Opaque tells that a placeholder is part of the name.
	Opaque bool
}
