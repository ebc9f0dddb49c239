package pymodules

import (
	"math"
	"time"

	"dbtls/render/value"
)

// Datetime returns modules.datetime. As in dbt, it has date, datetime, time, timedelta and tzinfo, and no timezone.
func Datetime(now func() time.Time) value.Value {
	calendar := func(k kind) map[string]body {
		return map[string]body{
			"today":           func(value.Thread, value.Args) (value.Value, error) { return naive(now()).as(k, nil), nil },
			"fromtimestamp":   k.fromTimestamp(time.Local),
			"fromordinal":     k.fromOrdinal,
			"fromisocalendar": k.fromISOCalendar,
		}
	}
	dateTime := calendar(dateTimeKind)
	dateTime["strptime"] = strptime
	dateTime["combine"] = combine
	dateTime["utcfromtimestamp"] = dateTimeKind.fromTimestamp(time.UTC)
	dateTime["utcnow"] = func(value.Thread, value.Args) (value.Value, error) { return naive(now().UTC()), nil }
	dateTime["now"] = func(_ value.Thread, args value.Args) (value.Value, error) {
		var tz value.Value
		if err := value.Unpack("now", args, "tz??", &tz); err != nil {
			return nil, err
		}
		return inZone(now(), tz)
	}
	abstract := func(t value.Thread, _ value.Args) (value.Value, error) {
		return nil, value.Errorf(value.Unsupported, "a bare tzinfo() has no offset: use modules.pytz")
	}
	return module(nil, map[string]value.Value{
		"date":     dateKind.class(calendar(dateKind), &delta{days: 1}),
		"datetime": dateTimeKind.class(dateTime, microseconds(1)),
		"time":     timeKind.class(map[string]body{}, microseconds(1)),
		"tzinfo":   newClass("tzinfo", abstract, nil, nil, map[string]value.Value{}),
		"timedelta": newClass("timedelta", newDelta, &delta{}, nil, map[string]value.Value{
			"min": &delta{days: -maxDays}, "max": &delta{maxDays, day - time.Microsecond}, "resolution": microseconds(1),
		}),
	})
}

func (k kind) class(methods map[string]body, resolution *delta) value.Value {
	first, _ := k.build(fields{1, 1, 1}, nil)
	last, _ := k.build(fields{9999, 12, 31, 23, 59, 59, 999999}, nil)
	methods["fromisoformat"] = k.fromISOFormat
	construct := func(_ value.Thread, args value.Args) (value.Value, error) { return k.construct(string(k), args, nil) }
	return newClass(string(k), construct, first, methods, map[string]value.Value{"min": first, "max": last, "resolution": resolution})
}

// construct reads a constructor's arguments. With a base they are all optional, as for replace.
func (k kind) construct(name string, args value.Args, base *moment) (value.Value, error) {
	var f fields
	var tz, fold value.Value
	if base != nil {
		if f = base.fields(); base.zone != nil {
			tz = base.zone
		}
	}
	var params []any
	for i, to := k.span(); i < to; i++ {
		if base != nil || i >= 3 {
			params = append(params, fieldNames[i]+"?", &f[i])
		} else {
			params = append(params, fieldNames[i], &f[i])
		}
	}
	if k != dateKind {
		params = append(params, "tzinfo?", &tz, "fold?", &fold)
	}
	if err := value.Unpack(name, args, params...); err != nil {
		return nil, err
	}
	z, err := asZone(tz)
	if err != nil {
		return nil, err
	}
	return orError(k.build(f, z))
}

// orError keeps a nil pointer out of the interface.
func orError[V value.Value](v V, err error) (value.Value, error) {
	if err != nil {
		return nil, err
	}
	return v, nil
}

// inZone shows an instant in a zone, or naively in its own location without one.
func inZone(instant time.Time, tz value.Value) (value.Value, error) {
	z, err := asZone(tz)
	switch {
	case err != nil:
		return nil, err
	case z == nil:
		return checked(naive(instant))
	}
	return checked(z.convert(instant))
}

func (k kind) fromTimestamp(location *time.Location) body {
	return func(_ value.Thread, args value.Args) (value.Value, error) {
		var seconds float64
		var tz value.Value
		if err := value.Unpack("fromtimestamp", args, "timestamp", &seconds, "tz??", &tz); err != nil {
			return nil, err
		}
		if math.IsNaN(seconds) || math.Abs(seconds) > 1e12 {
			return nil, valueError("the timestamp is out of range: it counts seconds")
		}
		whole, fraction := math.Modf(seconds)
		v, err := inZone(time.Unix(int64(whole), int64(math.RoundToEven(fraction*1e6))*1000).In(location), tz)
		if err != nil || k != dateKind {
			return v, err
		}
		return v.(*moment).as(k, nil), nil
	}
}

func (k kind) fromOrdinal(_ value.Thread, args value.Args) (value.Value, error) {
	var n int
	if err := value.Unpack("fromordinal", args, "ordinal", &n); err != nil {
		return nil, err
	}
	n = min(max(n, 0), maxDays)
	return checked(&moment{kind: k, wall: time.Unix(int64(n-epochOrdinal)*secondsPerDay, 0).UTC()})
}

func (k kind) fromISOCalendar(_ value.Thread, args value.Args) (value.Value, error) {
	var year, week, weekday int
	if err := value.Unpack("fromisocalendar", args, "year", &year, "week", &week, "day", &weekday); err != nil {
		return nil, err
	}
	m := &moment{kind: k, wall: isoWeekDate(year, week, weekday)}
	if y, w := m.wall.ISOWeek(); y != year || w != week {
		return nil, valueError("the year %d has no day %d of week %d", year, weekday, week)
	}
	return checked(m)
}

// isoWeekDate counts from January 4, which is always in week 1.
func isoWeekDate(year, week, weekday int) time.Time {
	fourth := moment{wall: time.Date(year, 1, 4, 0, 0, 0, 0, time.UTC)}
	return fourth.wall.AddDate(0, 0, (week-1)*7+weekday-1-fourth.weekday())
}

func combine(_ value.Thread, args value.Args) (value.Value, error) {
	var first, second, tz value.Value
	if err := value.Unpack("combine", args, "date", &first, "time", &second, "tzinfo?", &tz); err != nil {
		return nil, err
	}
	date, ok := first.(*moment)
	if !ok || date.kind == timeKind {
		return nil, wrongType("combine() argument 1", "a date", first)
	}
	clock, ok := second.(*moment)
	if !ok || clock.kind != timeKind {
		return nil, wrongType("combine() argument 2", "a time", second)
	}
	z, err := asZone(tz)
	if tz == nil {
		z = clock.zone
	}
	return orError(&moment{dateTimeKind, date.as(dateKind, nil).wall.Add(clock.wall.Sub(timeDay)), z}, err)
}
