package sql

import "dbtls/render/source"

// Fault is a place where the text is not valid SQL, or is valid only in some dialects.
type Fault struct {
	Code  Code
	Shape Shape
	// Span is the text at fault: the comma, the operator with its ALL, the second WHERE, the bracket,
	// the opening quote, or the keyword that opens an empty list. For something that is missing it
	// is the empty span where that belongs, just after the token before.
	source.Span
	// Word is that text, or what is missing, in lower case: ",", "union all", "and", "where", "(".
	// For a missing set operator it is the one that the query uses elsewhere, else "union all".
	Word string
	// Before and After are the tokens on either side of Span, comments aside. At an edge of the text
	// they are empty. For an empty list they are the tokens on either side of where its items belong.
	Before, After source.Span
	// Place is the list or clause that holds the fault.
	Place Place
	// Related is the first clause of a duplicate pair, the clause that a misplaced one belongs before, or the FROM of a query whose AND lacks a WHERE.
	Related source.Span
	// Verdict is what the dialect makes of it.
	Verdict Verdict
}

// Code is the kind of a fault.
type Code string

// The kinds of fault.
const (
	DanglingSetOperator Code = "dangling-set-operator"
	MissingSetOperator  Code = "missing-set-operator"
	DanglingComma       Code = "dangling-comma"
	MissingComma        Code = "missing-comma"
	DanglingCondition   Code = "dangling-condition"
	DanglingOperator    Code = "dangling-operator"
	DuplicateClause     Code = "duplicate-clause"
	MisplacedClause     Code = "misplaced-clause"
	EmptyList           Code = "empty-list"
	UnbalancedBracket   Code = "unbalanced-bracket"
	UnclosedQuote       Code = "unclosed-quote"
)

// Shape refines a Code.
type Shape uint8

// The shapes of fault.
const (
	// Trailing has nothing after it: a separator, or a WHERE, ON or HAVING.
	Trailing Shape = iota + 1
	// Leading has nothing before it. An AND that follows FROM with no WHERE is leading.
	Leading
	// Doubled follows another of its kind. Span is the second.
	Doubled
	// Missing is not there: a separator, or the items of a list.
	Missing
	// Unclosed is a bracket, quote or block comment that never ends.
	Unclosed
	// Unopened is a closing bracket that closes nothing.
	Unopened
)

// Verdict is what a warehouse does with a construct.
type Verdict uint8

// The verdicts. Only a trailing comma, an empty list and a missing set operator have any but Rejected.
// The last is Accepted where the two queries are valid as two statements, which a dbt model cannot be.
const (
	Rejected Verdict = iota
	NotEstablished
	Accepted
)

// Place names a list or clause in words that fit "in the ...".
type Place string

// The places of faults.
const (
	InQuery       Place = "query"
	InSelect      Place = "select list"
	InFrom        Place = "FROM clause"
	InOn          Place = "ON condition"
	InUsing       Place = "USING list"
	InWhere       Place = "WHERE clause"
	InGroupBy     Place = "GROUP BY clause"
	InHaving      Place = "HAVING clause"
	InQualify     Place = "QUALIFY clause"
	InWindow      Place = "WINDOW clause"
	InOrderBy     Place = "ORDER BY clause"
	InPartitionBy Place = "PARTITION BY clause"
	InKeys        Place = "list of keys"
	InLimit       Place = "LIMIT clause"
	InWith        Place = "WITH clause"
	InValues      Place = "VALUES list"
	InRow         Place = "VALUES row"
	InList        Place = "IN list"
	InCall        Place = "function call"
	InCoalesce    Place = "COALESCE call"
	InArray       Place = "array"
	InStruct      Place = "struct"
	InStar        Place = "list that follows the star"
	InColumns     Place = "column list"
	InCase        Place = "CASE expression"
	InTable       Place = "table definition"
	InSet         Place = "SET clause"
	InBrackets    Place = "brackets"
)
