package pymodules

import (
	"fmt"
	"time"

	"dbtls/render/value"
)

// zone is a tzinfo. Like pytz's, it has one offset even when it belongs to a region whose offset changes:
// only conversion and localize choose the offset that fits a time.
type zone struct {
	kind zoneKind
	// name is the region's, and label what tzname() gives.
	name, label string
	offset      time.Duration
	// summer is the part of the offset that daylight saving adds.
	summer time.Duration
	// rules are those of a region.
	rules *time.Location
}

type zoneKind uint8

const (
	standardFixed zoneKind = iota // datetime.timezone
	pytzUniversal
	pytzFixed
	pytzStatic
	pytzRegion
)

var pytzUTC = &zone{kind: pytzUniversal, name: "UTC", label: "UTC"}

func fixedZone(offset time.Duration) *zone {
	if offset == 0 {
		return &zone{label: "UTC"}
	}
	return &zone{label: "UTC" + offsetText(offset, ":"), offset: offset}
}

func localZone(instant time.Time) *zone {
	label, seconds := instant.Local().Zone()
	return &zone{name: label, label: label, offset: time.Duration(seconds) * time.Second}
}

// asZone accepts a tzinfo, None or nothing.
func asZone(v value.Value) (*zone, error) {
	z, ok := v.(*zone)
	if !ok && v != nil && v != value.None {
		return nil, wrongType("a time zone", "a tzinfo, such as modules.pytz.timezone('UTC')", v)
	}
	return z, nil
}

// lastRule is where pytz's tables end: the offset then in force holds for ever.
var lastRule = time.Date(2037, 12, 31, 0, 0, 0, 0, time.UTC)

// at returns the zone with the offset that is in force at an instant.
func (z *zone) at(instant time.Time) *zone {
	if z.kind != pytzRegion {
		return z
	}
	if instant.After(lastRule) {
		instant = lastRule
	}
	local := instant.In(z.rules)
	found := *z
	found.label, found.offset = offsetAt(local)
	found.summer = 0
	if local.IsDST() {
		found.summer = time.Hour
		if start, _ := local.ZoneBounds(); !start.IsZero() && !start.Add(-time.Second).IsDST() {
			_, standard := offsetAt(start.Add(-time.Second))
			found.summer = found.offset - standard
		}
	}
	return &found
}

// offsetAt rounds to minutes, as pytz does.
func offsetAt(t time.Time) (label string, offset time.Duration) {
	label, seconds := t.Zone()
	return label, (time.Duration(seconds)*time.Second + 1).Round(time.Minute)
}

func (z *zone) convert(instant time.Time) *moment {
	z = z.at(instant)
	return &moment{dateTimeKind, instant.UTC().Add(z.offset).Truncate(time.Microsecond), z}
}

// localize finds the offset for a naive time. When clocks change, a time may fit two offsets or none:
// isDST then picks the daylight or the standard one, and None refuses.
func (z *zone) localize(m *moment, isDST value.Value) (*moment, error) {
	if m.zone != nil {
		return nil, valueError("Not naive datetime (tzinfo is already set)")
	}
	before, after := z.at(m.wall.Add(-day)), z.at(m.wall.Add(day))
	fits := func(c *zone) bool { return z.at(m.wall.Add(-c.offset)).offset == c.offset }
	chosen, wantsSummer := before, value.Truth(isDST)
	switch a, b := fits(before), fits(after); {
	case before.offset == after.offset || a && !b:
	case b && !a:
		chosen = after
	case isDST == value.None && a:
		return nil, value.Errorf("AmbiguousTimeError", "%s occurs twice in %s", m.Str(), z.name)
	case isDST == value.None:
		return nil, value.Errorf("NonExistentTimeError", "%s does not occur in %s", m.Str(), z.name)
	case !a && wantsSummer, a && (after.summer != 0) == wantsSummer && (!wantsSummer || before.summer == 0):
		chosen = after
	}
	return &moment{dateTimeKind, m.wall, chosen}, nil
}

func (z *zone) knowsSummer() bool { return z.kind != standardFixed }

// tell answers utcoffset(), dst() and tzname(). The zone may be nil.
func (z *zone) tell(question string) value.Value {
	switch {
	case z == nil:
	case question == "utcoffset":
		return microseconds(z.offset.Microseconds())
	case question == "dst" && z.knowsSummer():
		return microseconds(z.summer.Microseconds())
	case question == "tzname" && z.label != "":
		return value.S(z.label)
	}
	return value.None
}

func (*zone) Type() string  { return "tzinfo" }
func (z *zone) Key() string { return z.Repr() }

func (z *zone) Str() string {
	switch z.kind {
	case standardFixed:
		return z.label
	case pytzFixed:
		return z.Repr()
	}
	return z.name
}

func (z *zone) Repr() string {
	offset := microseconds(z.offset.Microseconds())
	switch {
	case z.kind == pytzUniversal:
		return "<UTC>"
	case z.kind == pytzFixed:
		return fmt.Sprintf("pytz.FixedOffset(%d)", z.offset/time.Minute)
	case z.kind == pytzStatic:
		return "<StaticTzInfo '" + z.name + "'>"
	case z.kind == pytzRegion:
		sign, season := "+", "STD"
		if z.offset < 0 {
			sign = ""
		}
		if z.summer != 0 {
			season = "DST"
		}
		return fmt.Sprintf("<DstTzInfo '%s' %s%s%s %s>", z.name, z.label, sign, offset.Str(), season)
	case z.name != "":
		return "datetime.timezone(" + offset.Repr() + ", '" + z.name + "')"
	case z.offset == 0:
		return "datetime.timezone.utc"
	}
	return "datetime.timezone(" + offset.Repr() + ")"
}

func (z *zone) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "zone":
		if z.name == "" {
			return value.None, nil
		}
		return value.S(z.name), nil
	case "localize", "normalize", "fromutc", "utcoffset", "dst", "tzname":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			var arg value.Value
			isDST := value.None
			if name == "localize" {
				isDST = value.Bool(false)
			}
			if err := value.Unpack(name, args, "dt", &arg, "is_dst?", &isDST); err != nil {
				return nil, err
			}
			return z.apply(name, arg, isDST)
		}), nil
	}
	return nil, nil
}

func (z *zone) apply(method string, arg, isDST value.Value) (value.Value, error) {
	asks := method == "utcoffset" || method == "dst" || method == "tzname"
	m, ok := arg.(*moment)
	switch {
	case asks && z.kind != pytzRegion:
		return z.tell(method), nil
	case arg == value.None && method == "tzname":
		return value.S(z.name), nil
	case arg == value.None && asks:
		return value.None, nil
	case !ok || m.kind != dateTimeKind:
		return nil, wrongType(method+"() argument", "a datetime", arg)
	case method == "fromutc":
		return checked(z.convert(m.wall))
	case method == "normalize" && m.zone == nil:
		return nil, valueError("Naive time - no tzinfo set")
	case method == "normalize":
		return checked(z.convert(m.instant()))
	case asks && m.zone != nil && m.zone.name == z.name:
		return m.zone.tell(method), nil
	}
	local, err := z.localize(m, isDST)
	if err != nil || !asks {
		return orError(local, err)
	}
	return local.zone.tell(method), nil
}

// offsetText is +HHMM, with seconds only if there are any.
func offsetText(offset time.Duration, separator string) string {
	sign, seconds := '+', int(offset.Abs()/time.Second)
	if offset < 0 {
		sign = '-'
	}
	text := fmt.Sprintf("%c%02d%s%02d", sign, seconds/3600, separator, seconds/60%60)
	if seconds%60 != 0 {
		text += fmt.Sprintf("%s%02d", separator, seconds%60)
	}
	return text
}
