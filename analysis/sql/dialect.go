package sql

import (
	"strings"
	"unicode"
)

// Dialect is how one warehouse spells SQL.
type Dialect struct {
	// Name is dbt's name for the adapter, and is empty for the unknown dialect.
	Name string
	// Title is the warehouse's name in a sentence.
	Title string
	// Folds is the case in which the warehouse stores an unquoted name.
	Folds Case
	// CaseSensitive tells that two stored names that differ in case are different names.
	CaseSensitive bool
	// Quote opens a quoted name.
	Quote byte

	traits trait
	// trailingComma has the places whose verdict is not otherCommas.
	trailingComma map[Place]Verdict
	otherCommas   Verdict
	// emptyList has the places where an empty list is not rejected.
	emptyList map[Place]Verdict
}

// Case is a way to fold letters.
type Case uint8

// The ways to fold.
const (
	AsWritten Case = iota
	Lower
	Upper
)

// DialectFor returns the dialect of that name. Any other name gets a lenient one, whose Name is empty.
func DialectFor(name string) *Dialect {
	for _, d := range dialects {
		if strings.EqualFold(d.Name, name) {
			return d
		}
	}
	return unknown
}

// Stored returns a name as the warehouse stores it.
func (d *Dialect) Stored(n Name) string {
	switch {
	case n.Quoted && d.CaseSensitive, d.Folds == AsWritten:
		return n.Text
	case d.Folds == Upper:
		return strings.ToUpper(n.Text)
	}
	return strings.ToLower(n.Text)
}

// Spell returns a stored name as a query must write it: in quotes only where it needs them.
func (d *Dialect) Spell(stored string) string {
	word := Name{Text: stored}
	if d.Folds == Upper {
		word.Text = strings.ToLower(stored)
	}
	isWord := stored != "" && !strings.ContainsFunc(stored, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if isWord && classes[stored[0]] == letter && !IsKeyword(stored) && (!d.CaseSensitive || d.Stored(word) == stored) {
		return word.Text
	}
	closer := closerOf(string(d.Quote))
	return string(d.Quote) + strings.ReplaceAll(stored, closer, closer+closer) + closer
}

func closerOf(quote string) string {
	if quote == "[" {
		return "]"
	}
	return quote
}

// TrailingComma tells what the warehouse makes of a comma after the last item of a list.
func (d *Dialect) TrailingComma(p Place) Verdict {
	if v, ok := d.trailingComma[p]; ok {
		return v
	}
	return d.otherCommas
}

type trait uint32

const (
	backslashEscapes trait = 1 << iota // in every string
	escapeStrings                      // in E'...'
	rawStrings                         // but not in r'...'
	tripleQuotes
	dollarQuotes
	doubleQuotedStrings
	bracketNames
	hashComments
	slashComments
	nestedComments
	colonPaths      // v:field
	prefixAliases   // alias: expression
	equalsAliases   // alias = expression
	looseStatements // statements need no semicolon between them
	fromFirst       // a query may open with FROM
	anyBareAlias    // a reserved word may be an alias without AS
	logicalCalls    // and(a, b)
	joinsStrings    // 'a' 'b' is one string
	joinsLines      // but only across a line end
	sparseArrays    // [1, , 2]
)

const (
	sparkTraits = backslashEscapes | rawStrings | doubleQuotedStrings | nestedComments | colonPaths | fromFirst | logicalCalls | joinsStrings
	tsqlTraits  = bracketNames | nestedComments | equalsAliases | looseStatements
	// lenientTraits let the unknown dialect read what any other accepts.
	lenientTraits = colonPaths | fromFirst | logicalCalls | joinsStrings | sparseArrays
)

// otherSpellings are the other ways to split a text of the unknown dialect into tokens.
var otherSpellings = []trait{
	lenientTraits | backslashEscapes | tripleQuotes | doubleQuotedStrings | hashComments,
	lenientTraits | backslashEscapes | dollarQuotes | slashComments,
	lenientTraits | sparkTraits,
	lenientTraits | bracketNames | equalsAliases,
}

var (
	selectAccepted = map[Place]Verdict{InSelect: Accepted}
	selectRejected = map[Place]Verdict{InSelect: Rejected}
)

var unknown = &Dialect{
	Title: "the warehouse", Quote: '"',
	traits:      lenientTraits | escapeStrings | dollarQuotes | nestedComments,
	otherCommas: NotEstablished,
	emptyList:   map[Place]Verdict{InList: NotEstablished},
}

var dialects = []*Dialect{
	{
		Name: "duckdb", Title: "DuckDB", Quote: '"',
		traits: escapeStrings | dollarQuotes | nestedComments | prefixAliases | fromFirst | joinsLines,
		trailingComma: map[Place]Verdict{
			InOrderBy: Rejected, InPartitionBy: Rejected, InCall: Rejected, InWith: Rejected, InWindow: Rejected,
			InWhere: Rejected, InHaving: Rejected, InQualify: Rejected, InCase: Rejected, InLimit: Rejected, InOn: Rejected,
		},
		otherCommas: Accepted,
	},
	{
		Name: "postgres", Title: "Postgres", Folds: Lower, CaseSensitive: true, Quote: '"',
		traits:    escapeStrings | dollarQuotes | nestedComments | anyBareAlias | joinsLines,
		emptyList: map[Place]Verdict{InSelect: Accepted},
	},
	{
		Name: "redshift", Title: "Redshift", Folds: Lower, Quote: '"',
		traits:        backslashEscapes | dollarQuotes | nestedComments | joinsLines,
		trailingComma: selectRejected, otherCommas: NotEstablished,
	},
	{
		Name: "snowflake", Title: "Snowflake", Folds: Upper, CaseSensitive: true, Quote: '"',
		traits:        backslashEscapes | dollarQuotes | slashComments | colonPaths | sparseArrays,
		trailingComma: selectAccepted, otherCommas: NotEstablished,
	},
	{
		Name: "bigquery", Title: "BigQuery", Quote: '`',
		traits:        backslashEscapes | tripleQuotes | doubleQuotedStrings | hashComments | fromFirst | joinsStrings,
		trailingComma: map[Place]Verdict{InSelect: Accepted, InStruct: Accepted, InTable: Accepted},
	},
	{
		Name: "spark", Title: "Spark", Quote: '`', traits: sparkTraits,
	},
	{
		Name: "databricks", Title: "Databricks", Quote: '`', traits: sparkTraits | dollarQuotes,
		trailingComma: selectRejected, otherCommas: NotEstablished,
	},
	{
		Name: "trino", Title: "Trino", Folds: Lower, Quote: '"',
	},
	{
		Name: "athena", Title: "Athena", Folds: Lower, Quote: '"',
		trailingComma: selectRejected, otherCommas: NotEstablished,
	},
	{
		Name: "fabric", Title: "Fabric", Quote: '[', traits: tsqlTraits, trailingComma: map[Place]Verdict{InTable: Accepted},
	},
	{
		Name: "sqlserver", Title: "SQL Server", Quote: '[', traits: tsqlTraits, trailingComma: map[Place]Verdict{InTable: Accepted},
	},
	{
		Name: "clickhouse", Title: "ClickHouse", CaseSensitive: true, Quote: '`',
		traits:        backslashEscapes | dollarQuotes | hashComments | slashComments | nestedComments | fromFirst | logicalCalls,
		trailingComma: selectAccepted, otherCommas: NotEstablished,
		emptyList: map[Place]Verdict{InList: NotEstablished},
	},
}
