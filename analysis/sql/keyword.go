package sql

import "strings"

// keyword is a word or sign that the parser tells apart, or a class of words that it treats alike.
// Few words are reserved in every dialect, so most are keywords only where their neighbours say so.
type keyword uint8

const (
	plain keyword = iota
	kwAll
	kwAnd
	kwArray
	kwAs
	kwBetween
	kwBy
	kwCase
	kwDistinct
	kwElse
	kwEnd
	kwExcept
	kwFetch
	kwFilter
	kwFor
	kwFrom
	kwGroup
	kwHaving
	kwIn
	kwIntersect
	kwInterval
	kwInto
	kwIs
	kwJoin
	kwLateral
	kwLimit
	kwMinus
	kwNatural
	kwNot
	kwOffset
	kwOn
	kwOr
	kwOrder
	kwOver
	kwPartition
	kwQualify
	kwSelect
	kwThen
	kwTop
	kwUnion
	kwUsing
	kwValues
	kwWhen
	kwWhere
	kwWindow
	kwWith
	kwWithin
	kwJoinKind  // may stand before JOIN
	kwInfix     // joins two operands
	kwPostfix   // follows an operand
	kwConstant  // a value that needs no brackets
	kwUnit      // a part of a date
	kwDirection // follows a sort key
	kwOtherBy   // opens a clause when BY follows
	kwOther     // opens a clause or statement that the parser does not read
	opStar
	opCast
	opColon
	opArrow
	opNamed
	opPipe
	opEquals
	opCompare
	opSign
	opBinary
)

var keywords = func() map[string]keyword {
	m := map[string]keyword{
		"all": kwAll, "and": kwAnd, "array": kwArray, "as": kwAs, "between": kwBetween, "by": kwBy,
		"case": kwCase, "distinct": kwDistinct, "else": kwElse, "end": kwEnd, "except": kwExcept, "fetch": kwFetch,
		"filter": kwFilter, "for": kwFor, "from": kwFrom, "group": kwGroup, "having": kwHaving, "in": kwIn,
		"intersect": kwIntersect, "interval": kwInterval, "into": kwInto, "is": kwIs, "join": kwJoin, "lateral": kwLateral,
		"limit": kwLimit, "minus": kwMinus, "natural": kwNatural, "not": kwNot, "offset": kwOffset, "on": kwOn,
		"or": kwOr, "order": kwOrder, "over": kwOver, "partition": kwPartition, "qualify": kwQualify, "select": kwSelect,
		"then": kwThen, "top": kwTop, "union": kwUnion, "using": kwUsing, "values": kwValues, "when": kwWhen,
		"where": kwWhere, "window": kwWindow, "with": kwWith, "within": kwWithin,
	}
	for class, words := range map[keyword]string{
		kwJoinKind: "inner left right full cross outer semi anti asof positional global any paste directed",
		kwInfix:    "like ilike rlike regexp iregexp glob similar escape overlaps div mod xor collate at operator member sounds",
		kwPostfix:  "isnull notnull ignore respect",
		kwConstant: "null true false default current_date current_time current_timestamp current_datetime localtime localtimestamp " +
			"current_user session_user system_user current_role current_schema current_catalog current_path sysdate systimestamp",
		kwUnit: "year quarter month week day hour minute second millisecond microsecond nanosecond decade century millennium " +
			"years quarters months weeks days hours minutes seconds milliseconds microseconds nanoseconds",
		kwDirection: "asc desc nulls",
		kwOtherBy:   "cluster distribute sort connect",
		kwOther:     "prewhere settings format option returning start go emit lock procedure",
	} {
		for word := range strings.FieldsSeq(words) {
			m[word] = class
		}
	}
	return m
}()

var operators = map[string]keyword{
	"*": opStar, "::": opCast, ":": opColon, "->": opArrow, "=>": opNamed, ":=": opNamed, "|>": opPipe, "=": opEquals,
	"<": opCompare, ">": opCompare, "<=": opCompare, ">=": opCompare, "<>": opCompare, "!=": opCompare,
	"+": opSign, "-": opSign, "||": opBinary, "/": opBinary,
}

func lookUp(word string) keyword {
	var lower [len("current_timestamp")]byte
	if len(word) > len(lower) {
		return plain
	}
	for i := range len(word) {
		c := word[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return keywords[string(lower[:len(word)])]
}

// IsKeyword reports whether a word, in any case, is one that gives a query its structure.
func IsKeyword(word string) bool { return structural.has(word) }

var structural = newWordSet(`select distinct from where group order by having qualify limit offset with as union all intersect except
	join inner left right full cross outer on using and or not in is null like ilike between case when then else end over partition values asc desc`)

// wordSet holds words in lower case.
type wordSet map[string]bool

func newWordSet(words string) wordSet {
	s := wordSet{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func (s wordSet) has(word string) bool { return s[strings.ToLower(word)] }

// IsPseudoColumn reports whether some warehouse gives a name a meaning without its being in any table.
func IsPseudoColumn(name string) bool {
	return pseudoColumns.has(name) || strings.Contains(name, "$")
}

var pseudoColumns = newWordSet(`user level rownum rowid ctid oid xmin xmax cmin cmax tableoid filename file_row_number file_index
	_partitiontime _partitiondate _table_suffix _file_name _metadata _part _partition_id _path _file _table _dbt_max_partition
	current_user_id current_aws_account current_namespace current_timezone nextval currval`)
