package check

import "dbtls/analysis/sql"

// Code names a kind of fault.
type Code string

// The codes that this package raises or treats in a way of its own. Codes lists them all.
const (
	DanglingSetOperator      = Code(sql.DanglingSetOperator)
	MissingSetOperator       = Code(sql.MissingSetOperator)
	DanglingComma            = Code(sql.DanglingComma)
	MissingComma             = Code(sql.MissingComma)
	DanglingCondition        = Code(sql.DanglingCondition)
	DanglingOperator         = Code(sql.DanglingOperator)
	DuplicateClause          = Code(sql.DuplicateClause)
	MisplacedClause          = Code(sql.MisplacedClause)
	EmptyList                = Code(sql.EmptyList)
	UnbalancedBracket        = Code(sql.UnbalancedBracket)
	UnclosedQuote            = Code(sql.UnclosedQuote)
	GluedTokens         Code = "glued-tokens"
	SwallowedByComment  Code = "swallowed-by-comment"
	EscapesComment      Code = "escapes-comment"
	PythonValue         Code = "python-value"
	NestedCurlies       Code = "nested-curlies"
	UncalledMacro       Code = "uncalled-macro"
	UnknownColumn       Code = "unknown-column"
	UnionWidth          Code = "union-width"
	JinjaSyntax         Code = "jinja-syntax"
	UndefinedName       Code = "undefined-name"
	UnknownMacro        Code = "unknown-macro"
	UnknownFilter       Code = "unknown-filter"
	MacroArguments      Code = "macro-arguments"
	RenderError         Code = "render-error"
	Refused             Code = "refused"
	LimitExceeded       Code = "limit-exceeded"
	UnknownRef          Code = "unknown-ref"
	UnknownSource       Code = "unknown-source"
	UnknownDoc          Code = "unknown-doc"
	DisabledRef         Code = "disabled-ref"
	HiddenRef           Code = "hidden-ref"
	RefCycle            Code = "ref-cycle"
	MissingVar          Code = "missing-var"
	MissingEnvVar       Code = "missing-env-var"
	DuplicateName       Code = "duplicate-name"
	InvalidSettings     Code = "invalid-settings"
)

// The codes of what an editor is told about dbt's own files. `dbtls check` does not raise them, but dbtls.yml may name them.
const (
	RunFailed Code = "run-failed"
	StaleFile Code = "stale-file"
)

// Description says what a code means.
type Description struct {
	Code    Code
	Summary string
}

// Codes is every code, in the order of the manual.
var Codes = []Description{
	{DanglingSetOperator, "A UNION, INTERSECT or EXCEPT lacks the query before or after it."},
	{MissingSetOperator, "Two queries follow each other with no UNION between them."},
	{DanglingComma, "A comma ends a list, opens it or follows another."},
	{MissingComma, "Two items of a list have no comma between them."},
	{DanglingCondition, "A WHERE, ON, AND or OR lacks its condition, or an AND lacks its WHERE."},
	{DanglingOperator, "An operator such as +, || or JOIN lacks an operand."},
	{DuplicateClause, "A query has the same clause twice."},
	{MisplacedClause, "A WHERE comes after GROUP BY, ORDER BY or the like."},
	{EmptyList, "A list that needs an item has none."},
	{UnbalancedBracket, "A bracket is never closed, or closes nothing."},
	{UnclosedQuote, "A string, quoted name or block comment never ends."},
	{GluedTokens, "Trimmed white space joins a keyword to the word beside it."},
	{SwallowedByComment, "Trimmed white space pulls SQL into a line comment."},
	{EscapesComment, "A tag in a line comment prints several lines, and the later ones run as SQL."},
	{PythonValue, "A tag prints None, a list, a dict or another Python value as SQL."},
	{NestedCurlies, "Curly braces inside a Jinja string are printed, not evaluated."},
	{UncalledMacro, "A macro or function is tested or printed without being called."},
	{UnknownColumn, "No table in scope has the column."},
	{UnionWidth, "The sides of a UNION, INTERSECT or EXCEPT have different numbers of columns."},
	{JinjaSyntax, "The template is not valid Jinja."},
	{UndefinedName, "A name or attribute that nothing defines is used."},
	{UnknownMacro, "No macro has the name that is called."},
	{UnknownFilter, "No filter or test has the name."},
	{MacroArguments, "A call's arguments do not fit the macro."},
	{RenderError, "Rendering stops with an error."},
	{Refused, "The template raises a compiler error of its own."},
	{LimitExceeded, "Rendering takes more steps, depth or memory than dbtls allows."},
	{UnknownRef, "No model, seed or snapshot has the name."},
	{UnknownSource, "No source has the name, or the source has no such table."},
	{UnknownDoc, "No docs block has the name."},
	{DisabledRef, "The model or source that is referred to is disabled."},
	{"ambiguous-ref", "Several packages have a model of the name."},
	{"ref-access", "The model's access level does not allow the ref."},
	{HiddenRef, "dbt's first pass does not reach a ref, so it misses the dependency."},
	{RefCycle, "Models depend on each other in a circle."},
	{MissingVar, "A var has no value and no default."},
	{MissingEnvVar, "An environment variable is not set and has no default."},
	{DuplicateName, "Two models, macros, sources or docs blocks have one name, or two models one relation."},
	{"yaml-syntax", "The file is not valid YAML."},
	{"invalid-project", "dbt_project.yml lacks something that dbt needs."},
	{"invalid-config", "A config or a YAML entry has a value that dbt refuses, or lacks one that it needs."},
	{"invalid-profile", "The profile or target cannot be used."},
	{"missing-package", "A package that the project lists is not installed."},
	{"ignored-vars", "Both vars.yml and dbt_project.yml have vars, and only one is used."},
	{"unreadable-file", "The file cannot be read, or is not UTF-8 text."},
	{InvalidSettings, "dbtls.yml names a code or severity that does not exist."},
}
