package bridge

import (
	"strings"
	"time"

	"dbtls/render/agate"
	"dbtls/render/pymodules"
	"dbtls/render/value"
)

// Cell is a value of a row as Python prints it, after a letter for its type.
type Cell string

// The letters, as ask.sql writes them.
const (
	null     = '0'
	text     = 's'
	boolean  = 'b'
	integer  = 'i'
	decimal  = 'n'
	date     = 'd'
	datetime = 't'
)

func (c Cell) split() (kind byte, printed string) {
	if c == "" {
		return null, ""
	}
	return c[0], string(c[1:])
}

// Text returns the cell for a reader, or nil for NULL.
func (c Cell) Text() *string {
	switch kind, printed := c.split(); kind {
	case null:
		return nil
	case boolean:
		return new(strings.ToLower(printed))
	default:
		return &printed
	}
}

// Value returns the cell as dbt gives it to a template. It reports false for one that has no equal here.
func (c Cell) Value() (value.Value, bool) {
	switch kind, printed := c.split(); kind {
	case null:
		return value.None, true
	case text:
		return value.S(printed), true
	case boolean, integer:
		return pymodules.LiteralEval(printed)
	case decimal:
		return agate.ParseDecimal(printed)
	case date:
		t, err := time.Parse(time.DateOnly, printed)
		return pymodules.NewDate(t.Date()), err == nil
	case datetime:
		if t, err := time.Parse(time.DateTime, printed); err == nil {
			return pymodules.NewNaiveDateTime(t), true
		}
		t, err := time.Parse(time.DateTime+"-07:00", printed)
		_, offset := t.Zone()
		return pymodules.NewOffsetDateTime(t, time.Duration(offset)*time.Second), err == nil
	}
	return nil, false
}
