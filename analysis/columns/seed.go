package columns

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"dbtls/analysis/sql"
	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

func (t Table) seedColumns(r *snapshot.Reader) *List {
	config, d := t.Node.Parsed(r).Config, t.Dialect()
	l := &List{Origin: FromSeed, Why: "the header of the seed " + t.Name() + " cannot be read"}
	reader, header := t.seedHeader(r)
	if header == nil {
		return l
	}
	quoted := t.project().Config.Adapter.QuotesSeedColumns()
	if given, ok := config.GetStr("quote_columns").(value.Bool); ok {
		quoted = bool(given)
	}
	given, _ := config.GetStr("column_types").(*value.Dict)
	names, ok := seedTypeNames[d.Name]
	if !ok {
		names = seedTypeNames[""]
	}
	l.Complete = builtOtherwise(t.Node.Parsed(r)) == ""
	for i, kind := range cellKinds(reader, len(header)) {
		name := header[i].name
		if !quoted {
			name = strings.TrimSpace(name)
		}
		if name == "" {
			l.Complete = false
			continue
		}
		l.Columns = append(l.Columns, Column{d.Stored(sql.Name{Text: name, Quoted: quoted}), cmp.Or(project.Text(given.GetStr(name)), names[kind])})
	}
	return l
}

type headerCell struct {
	name string
	at   source.Location
}

// seedHeader returns the header of a seed, and a reader of its rows.
func (t Table) seedHeader(r *snapshot.Reader) (*csv.Reader, []headerCell) {
	f := r.Read(t.Node.Path)
	if f == nil {
		return nil, nil
	}
	reader := csv.NewReader(strings.NewReader(f.Text))
	reader.LazyQuotes, reader.FieldsPerRecord, reader.ReuseRecord = true, -1, true
	if delimiter := project.Text(t.Node.Parsed(r).Config.GetStr("delimiter")); delimiter != "" {
		reader.Comma, _ = utf8.DecodeRuneInString(delimiter)
	}
	names, err := reader.Read()
	if err != nil {
		return nil, nil
	}
	header := make([]headerCell, len(names))
	for i, name := range names {
		line, column := reader.FieldPos(i)
		start := min(f.Line(line).Start+column-1, len(f.Text))
		if strings.HasPrefix(f.Text[start:], `"`) {
			start++
		}
		header[i] = headerCell{name, f.At(source.Span{Start: start, End: min(start+len(name), len(f.Text))})}
	}
	return reader, header
}

// HeaderPlace returns where a seed's header names a column.
func (t Table) HeaderPlace(r *snapshot.Reader, column string) (source.Location, bool) {
	_, header := t.seedHeader(r)
	for _, cell := range header {
		if strings.EqualFold(cell.name, column) {
			return cell.at, true
		}
	}
	return source.Location{}, false
}

// cellKind is the type that dbt finds for a column of a seed.
type cellKind uint8

const (
	integer cellKind = iota
	decimal
	date
	timestamp
	boolean
	text
	// unclear is a column that dbt may read as numbers or times, by rules that are not worth following.
	unclear
)

// seedTypeNames has the types that warehouses report for each cellKind.
var seedTypeNames = map[string][unclear + 1]string{
	"":           {"integer", "double precision", "date", "timestamp without time zone", "boolean", "text"},
	"duckdb":     {"INTEGER", "DOUBLE", "DATE", "TIMESTAMP", "BOOLEAN", "VARCHAR"},
	"snowflake":  {"NUMBER(38,0)", "FLOAT", "DATE", "TIMESTAMP_NTZ", "BOOLEAN", "VARCHAR"},
	"bigquery":   {"INT64", "FLOAT64", "DATE", "DATETIME", "BOOLEAN", "STRING"},
	"spark":      {"bigint", "double", "date", "timestamp", "boolean", "string"},
	"databricks": {"bigint", "double", "date", "timestamp", "boolean", "string"},
	"trino":      {"integer", "double", "date", "timestamp", "boolean", "varchar"},
	"athena":     {"integer", "double", "date", "timestamp", "boolean", "varchar"},
	"fabric":     {"int", "float", "date", "datetime2", "bit", "varchar"},
	"sqlserver":  {"int", "float", "date", "datetime2", "bit", "varchar"},
	"clickhouse": {"Int32", "Float32", "Date", "DateTime", "Bool", "String"},
}

func cellKinds(reader *csv.Reader, width int) []cellKind {
	kinds, seen := make([]cellKind, width), make([]bool, width)
	for unsettled := width; unsettled > 0; {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		for i, cell := range row[:min(len(row), width)] {
			if cell = strings.TrimSpace(cell); kinds[i] == text || cell == "" || strings.EqualFold(cell, "null") {
				continue
			}
			kind := kindOf(cell)
			if seen[i] {
				kind = commonKind(kinds[i], kind)
			}
			if kinds[i], seen[i] = kind, true; kind == text {
				unsettled--
			}
		}
	}
	return kinds
}

func commonKind(a, b cellKind) cellKind {
	switch a, b = min(a, b), max(a, b); {
	case a == b, a == integer && b == decimal:
		return b
	case a == text || b == text:
		return text
	case b == unclear, a == date && b == timestamp:
		return unclear
	}
	return text
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d*)?$`)
	clockTime   = regexp.MustCompile(`^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d$`)
	numberLike  = regexp.MustCompile(`^[-+$€£¥.]*\d[-+\d.,:% eETZ]*$`)
)

func kindOf(cell string) cellKind {
	switch {
	case plainNumber.MatchString(cell):
		if _, fraction, _ := strings.Cut(cell, "."); strings.Trim(fraction, "0") != "" {
			return decimal
		}
		return integer
	case strings.EqualFold(cell, "true"), strings.EqualFold(cell, "false"):
		return boolean
	case clockTime.MatchString(cell):
		return timestamp
	case !numberLike.MatchString(cell):
		return text
	}
	if _, err := time.Parse(time.DateOnly, cell); err == nil {
		return date
	}
	return unclear
}
