// Package pymodules holds the parts of Python's library that dbt gives to templates:
// datetime, pytz, re and itertools, and ast.literal_eval for native rendering.
package pymodules

import (
	"time"

	"dbtls/render/value"
)

// moment is a date or a datetime.
type moment struct {
	// wall has the fields as written, in UTC whatever the zone.
	wall     time.Time
	dateOnly bool
	offset   *time.Duration
}

// NewDateTime returns an instant as a datetime in UTC.
func NewDateTime(t time.Time) value.Value { return NewOffsetDateTime(t.UTC(), 0) }

// NewDate returns a date.
func NewDate(year int, month time.Month, day int) value.Value {
	return &moment{wall: time.Date(year, month, day, 0, 0, 0, 0, time.UTC), dateOnly: true}
}

// NewNaiveDateTime returns a datetime with the fields of wall and no zone.
func NewNaiveDateTime(wall time.Time) value.Value { return &moment{wall: wall} }

// NewOffsetDateTime returns a datetime with the fields of wall, at a fixed offset from UTC.
func NewOffsetDateTime(wall time.Time, offset time.Duration) value.Value {
	return &moment{wall: wall, offset: &offset}
}

func (m *moment) Type() string {
	if m.dateOnly {
		return "date"
	}
	return "datetime"
}
