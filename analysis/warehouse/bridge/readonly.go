package bridge

import (
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/analysis/warehouse/answers"
)

var (
	// reads are the words that a statement may begin with.
	reads = []string{"select", "with", "values", "table", "from", "pivot", "unpivot", "summarize", "show", "describe", "desc"}
	// writes can follow a WITH clause or stand inside a query.
	writes = []string{"insert", "update", "delete", "merge", "into"}
	// commands begin a further statement where none needs a semicolon before it.
	commands = strings.Fields(`alter backup begin checkpoint commit create dbcc declare deny disable drop enable exec execute grant kill
		openquery openrowset opendatasource reconfigure restore revoke rollback set setuser shutdown truncate updatetext use waitfor writetext`)
	// sideEffects matches the built-in functions that change something.
	sideEffects = regexp.MustCompile(`^(nextval|setval|set_config|(force_)?checkpoint|dblink\w*|(postgres|mysql|sqlite)_execute|lo_(import|export|unlink|creat\w*|put|from_bytea)|` +
		`pg_(terminate|cancel|reload|rotate|advisory|try_advisory|create|drop|switch|promote|notify|stat_reset|stat_statements_reset)\w*|` +
		`system\$(abort|cancel|set|trigger|user_task|enable|disable|send)\w*)$`)
)

// refusal returns why a question must not be sent, or nothing.
func refusal(q answers.Question, d *sql.Dialect) string {
	if q.Kind != answers.Query {
		// Adapters put these names in their own SQL without escaping them.
		if r := q.Relation; strings.ContainsAny(r.Database+r.Schema+r.Identifier, ";'\\") {
			return "a relation is not looked up if its name has a semicolon, an apostrophe or a backslash"
		}
		return ""
	}
	readings := []*sql.Dialect{d}
	if d.Name == "" {
		// It is not known where this warehouse's strings and comments end.
		readings = append(readings, sql.DialectFor("postgres"), sql.DialectFor("bigquery"))
	}
	// Some warehouses end a comment at a carriage return, and others do not.
	texts := slices.Compact([]string{q.SQL, strings.ReplaceAll(q.SQL, "\r", "\n")})
	for _, reading := range readings {
		for _, text := range texts {
			if why := notOneQuery(sql.Lex(text, reading, nil), slices.Contains([]string{"", "sqlserver", "fabric", "synapse"}, d.Name)); why != "" {
				return "dbtls sends only single read-only queries, and this " + why
			}
		}
	}
	return ""
}

func notOneQuery(s *sql.Script, needsNoSemicolon bool) string {
	tokens := s.Tokens
	for len(tokens) > 0 && tokens[len(tokens)-1].Kind == sql.Semicolon {
		tokens = tokens[:len(tokens)-1]
	}
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return strings.ToLower(s.TextOf(tokens[i]))
	}
	first := slices.IndexFunc(tokens, func(t sql.Token) bool { return t.Kind != sql.Open })
	switch {
	case first < 0:
		return "is empty"
	case tokens[first].Kind != sql.Word:
		return "is no query"
	case !slices.Contains(reads, at(first)):
		return "begins with " + strings.ToUpper(at(first))
	case slices.ContainsFunc(s.Faults, func(f sql.Fault) bool { return f.Code == sql.UnclosedQuote }):
		return "has a quote or a comment that never ends"
	}
	for i, t := range tokens {
		word := at(i)
		switch {
		// Snowflake chains statements with ->>, which elsewhere reads JSON.
		case t.Kind == sql.Semicolon, s.Dialect.Name == "snowflake" && t.Kind == sql.Operator && strings.HasPrefix(s.Text[t.Start:], "->>"):
			return "has several statements"
		case t.Kind != sql.Word && t.Kind != sql.QuotedName:
		case sideEffects.MatchString(strings.Trim(word, "\"`")) && (at(i+1) == "(" || word == "nextval"),
			word == "next" && at(i+1) == "value" && at(i+2) == "for":
			return "calls " + word
		case word == "procedure" && at(i-1) == "as" && at(first) == "with" && s.Dialect.Name == "snowflake":
			return "defines a procedure"
		case at(i-1) == "." || at(i-1) == ":" || at(i-1) == "as":
			// After these, a word is a name.
		case slices.Contains(writes, word) && (at(i+1) != "(" || word != "insert"),
			needsNoSemicolon && slices.Contains(commands, word) && at(i-1) != "show":
			return "has " + strings.ToUpper(word)
		}
	}
	return ""
}
