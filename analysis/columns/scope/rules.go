package scope

// rules are how a warehouse names and orders the columns of a result.
type rules struct {
	// usingStays leaves the columns of USING where the left table has them. Others put them first.
	usingStays bool
	// usingUnqualified takes those columns out of t.*.
	usingUnqualified bool
	// numbersTwins calls a second a "a_1".
	numbersTwins bool
	// namesExpressions calls an expression without an alias after its function, or the column that it casts.
	namesExpressions bool
	// fullAliases tells that an alias such as t(a, b) must name every column.
	fullAliases bool
	// strictCase tells that no setting makes "Name" and name the same.
	strictCase bool
	// recursesUnasked tells that a CTE may read itself without RECURSIVE.
	recursesUnasked bool
	// otherNames tells that a bare name may be something that no table has and no select list defines.
	otherNames bool
	// valuesName is the pattern of the names of a VALUES list, which count from valuesFrom.
	valuesName string
	valuesFrom int
	// functions has the columns of table functions.
	functions map[string][]string
}

var rulesOf = map[string]rules{
	"duckdb":    {usingStays: true, numbersTwins: true, valuesName: "col%d"},
	"postgres":  {namesExpressions: true, strictCase: true, valuesName: "column%d", valuesFrom: 1},
	"fabric":    {recursesUnasked: true},
	"sqlserver": {recursesUnasked: true},
	"snowflake": {recursesUnasked: true, valuesName: "COLUMN%d", valuesFrom: 1, functions: map[string][]string{
		"flatten":        {"SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS"},
		"split_to_table": {"SEQ", "INDEX", "VALUE"},
	}},
	"spark":      {valuesName: "col%d", valuesFrom: 1},
	"databricks": {valuesName: "col%d", valuesFrom: 1},
	"trino":      {usingUnqualified: true, fullAliases: true},
	"athena":     {usingUnqualified: true, fullAliases: true},
	"clickhouse": {usingStays: true, otherNames: true},
	"":           {otherNames: true},
}
