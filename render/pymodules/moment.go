package pymodules

import (
	"fmt"
	"strings"
	"time"

	"dbtls/render/value"
)

// moment is a date, a datetime or a time. It never changes.
type moment struct {
	kind kind
	// wall has the fields as they are shown, labelled UTC whatever the zone. A time is on timeDay.
	wall time.Time
	// zone is nil for a naive value.
	zone *zone
}

type kind string

const (
	dateKind     kind = "date"
	dateTimeKind kind = "datetime"
	timeKind     kind = "time"
)

var timeDay = time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)

// NewDateTime returns an instant as a datetime in pytz.utc, as run_started_at is.
func NewDateTime(t time.Time) value.Value { return pytzUTC.convert(t) }

// NewDate returns a date.
func NewDate(year int, month time.Month, day int) value.Value {
	return &moment{kind: dateKind, wall: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
}

// NewNaiveDateTime returns a datetime with the fields of wall and no zone.
func NewNaiveDateTime(wall time.Time) value.Value { return naive(wall) }

// NewOffsetDateTime returns a datetime with the fields of wall, at a fixed offset from UTC.
func NewOffsetDateTime(wall time.Time, offset time.Duration) value.Value {
	return &moment{dateTimeKind, naive(wall).wall, fixedZone(offset)}
}

func naive(t time.Time) *moment {
	_, offset := t.Zone()
	return &moment{kind: dateTimeKind, wall: t.UTC().Add(time.Duration(offset) * time.Second).Truncate(time.Microsecond)}
}

// fields are year, month, day, hour, minute, second and microsecond.
type fields [7]int

var fieldNames = [...]string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

// span is the part of the fields that a kind has.
func (k kind) span() (from, to int) {
	switch k {
	case dateKind:
		return 0, 3
	case timeKind:
		return 3, 7
	}
	return 0, 7
}

func (m *moment) fields() fields {
	w := m.wall
	return fields{w.Year(), int(w.Month()), w.Day(), w.Hour(), w.Minute(), w.Second(), w.Nanosecond() / 1000}
}

// build checks the fields that the kind has, and ignores the others.
func (k kind) build(f fields, z *zone) (*moment, error) {
	switch k {
	case dateKind:
		f, z = fields{f[0], f[1], f[2]}, nil
	case timeKind:
		f[0], f[1], f[2] = timeDay.Year(), 1, 1
	}
	lowest, highest := fields{1, 1, 1}, fields{9999, 12, 31, 23, 59, 59, 999999}
	for i, n := range f {
		if n < lowest[i] || n > highest[i] {
			return nil, valueError("%s must be in %d..%d, not %d", fieldNames[i], lowest[i], highest[i], n)
		}
	}
	wall := time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, time.UTC)
	if wall.Day() != f[2] {
		return nil, valueError("day is out of range for month")
	}
	return &moment{k, wall, z}, nil
}

// as drops what another kind does not have.
func (m *moment) as(k kind, z *zone) *moment {
	converted, _ := k.build(m.fields(), z) // the fields are valid
	return converted
}

// checked refuses a result outside Python's years.
func checked(m *moment) (value.Value, error) {
	if year := m.wall.Year(); year < 1 || year > 9999 {
		return nil, value.Errorf("OverflowError", "date value out of range")
	}
	return m, nil
}

// instant is the point in time, with a naive value read as local time.
func (m *moment) instant() time.Time {
	if m.zone != nil {
		return m.wall.Add(-m.zone.offset)
	}
	f := m.fields()
	return time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, time.Local)
}

// position places the value among those that it can be compared with.
func (m *moment) position() time.Time {
	if m.zone != nil {
		return m.instant()
	}
	return m.wall
}

func (m *moment) comparesWith(o *moment) bool {
	return m.kind == o.kind && (m.zone == nil) == (o.zone == nil)
}

func (m *moment) Type() string { return string(m.kind) }
func (m *moment) Str() string  { return m.iso(" ", "auto") }

func (m *moment) Key() string {
	return fmt.Sprint(m.kind, m.zone == nil, m.position().UnixMicro())
}

func (m *moment) Cmp(other value.Value) (int, bool) {
	o, ok := other.(*moment)
	if !ok || !m.comparesWith(o) {
		return 0, false
	}
	return m.position().Compare(o.position()), true
}

func (m *moment) Repr() string {
	f := m.fields()
	from, to := m.kind.span()
	for to > 5 && f[to-1] == 0 {
		to--
	}
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(f[from:to]), "[]"), " ", ", ")
	if m.zone != nil {
		text += ", tzinfo=" + m.zone.Repr()
	}
	return "datetime." + m.Type() + "(" + text + ")"
}

func (m *moment) Format(spec string) (string, error) {
	if spec == "" {
		return m.Str(), nil
	}
	return m.strftime(spec), nil
}

func (m *moment) Binary(_ value.Thread, op value.Op, other value.Value, reflected bool) (value.Value, error) {
	if m.kind == timeKind || op != value.OpAdd && (op != value.OpSub || reflected) {
		return nil, nil
	}
	switch o := other.(type) {
	case *delta:
		days, rest := o.days, o.rest
		if m.kind == dateKind {
			rest = 0
		}
		if op == value.OpSub {
			days, rest = -days, -rest
		}
		return checked(&moment{m.kind, m.wall.AddDate(0, 0, days).Add(rest), m.zone})
	case *moment:
		if op != value.OpSub || m.kind != o.kind {
			return nil, nil
		}
		if !m.comparesWith(o) {
			return nil, typeError("can't subtract offset-naive and offset-aware datetimes")
		}
		return microseconds(m.position().UnixMicro() - o.position().UnixMicro()), nil
	}
	return nil, nil
}

func (m *moment) Attr(_ value.Thread, name string) (value.Value, error) {
	from, to := m.kind.span()
	for i := from; i < to; i++ {
		if name == fieldNames[i] {
			return value.Int(m.fields()[i]), nil
		}
	}
	switch name {
	case "replace":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			return m.kind.construct(name, args, m)
		}), nil
	case "isoformat":
		return function(name, m.isoformat), nil
	case "strftime":
		return function(name, func(t value.Thread, args value.Args) (value.Value, error) {
			var format string
			if err := value.Unpack(name, args, "format", &format); err != nil {
				return nil, err
			}
			if err := value.Reserve(t, strings.Count(format, "%"), maxDirective); err != nil {
				return nil, err
			}
			return value.S(m.strftime(format)), nil
		}), nil
	}
	var v value.Value
	if m.kind != timeKind {
		v = m.calendarAttr(name)
	}
	if v == nil && m.kind != dateKind {
		v = m.zoneAttr(name)
	}
	if v == nil && m.kind == dateTimeKind {
		v = m.dateTimeAttr(name)
	}
	return v, nil
}

// epochOrdinal is the number of 1970-01-01 when 0001-01-01 is day 1.
const epochOrdinal = 719163

func (m *moment) weekday() int { return (int(m.wall.Weekday()) + 6) % 7 }

func (m *moment) calendarAttr(name string) value.Value {
	var v value.Value
	switch name {
	case "weekday":
		v = value.Int(m.weekday())
	case "isoweekday":
		v = value.Int(m.weekday() + 1)
	case "toordinal":
		v = value.Int(m.as(dateKind, nil).wall.Unix()/secondsPerDay + epochOrdinal)
	case "ctime":
		v = value.S(m.wall.Format(time.ANSIC))
	case "isocalendar":
		year, week := m.wall.ISOWeek()
		v = newRecord("datetime.IsoCalendarDate", "year week weekday", year, week, m.weekday()+1)
	case "timetuple":
		f, summer := m.fields(), -1
		if m.zone != nil && m.zone.knowsSummer() {
			summer = min(int(m.zone.summer.Abs()), 1)
		}
		v = newRecord("time.struct_time", "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst",
			f[0], f[1], f[2], f[3], f[4], f[5], m.weekday(), m.wall.YearDay(), summer)
	default:
		return nil
	}
	return getter(name, func() value.Value { return v })
}

func (m *moment) zoneAttr(name string) value.Value {
	switch name {
	case "fold":
		return value.Int(0)
	case "tzinfo":
		if m.zone == nil {
			return value.None
		}
		return m.zone
	case "utcoffset", "dst", "tzname":
		return getter(name, func() value.Value { return m.zone.tell(name) })
	}
	return nil
}

func (m *moment) dateTimeAttr(name string) value.Value {
	switch name {
	case "date", "time":
		return getter(name, func() value.Value { return m.as(kind(name), nil) })
	case "timetz":
		return getter(name, func() value.Value { return m.as(timeKind, m.zone) })
	case "timestamp":
		return getter(name, func() value.Value { return value.Float(float64(m.instant().UnixMicro()) / 1e6) })
	case "astimezone":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			var tz value.Value
			if err := value.Unpack(name, args, "tz??", &tz); err != nil {
				return nil, err
			}
			z, err := asZone(tz)
			if err != nil {
				return nil, err
			}
			if z == nil {
				z = localZone(m.instant())
			}
			return checked(z.convert(m.instant()))
		})
	}
	return nil
}

// record is a named tuple of integers that prints its names.
type record struct {
	*value.NamedTuple
	typeName string
}

func newRecord(typeName, names string, numbers ...int) record {
	r := record{&value.NamedTuple{Names: strings.Fields(names)}, typeName}
	for _, n := range numbers {
		r.Items = append(r.Items, value.Int(n))
	}
	return r
}

func (r record) Str() string { return r.Repr() }

func (r record) Repr() string {
	parts := make([]string, len(r.Items))
	for i, item := range r.Items {
		parts[i] = r.Names[i] + "=" + value.Str(item)
	}
	return r.typeName + "(" + strings.Join(parts, ", ") + ")"
}

func (r record) Item(t value.Thread, key value.Value) (value.Value, error) {
	if _, ok := value.AsInt(key); !ok {
		return nil, nil
	}
	return value.GetItem(t, &r.Tuple, key)
}
