package pymodules

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"dbtls/render/value"
)

// maxDirective is the most that one strftime directive writes.
const maxDirective = 1024

// strftime fills in what depends on the zone itself, since the library has no naive times.
func (m *moment) strftime(format string) string {
	var offset, colonOffset, label string
	if m.zone != nil {
		offset, colonOffset, label = offsetText(m.zone.offset, ""), offsetText(m.zone.offset, ":"), m.zone.label
	}
	if strings.ContainsAny(format, "zZ") {
		format = strings.NewReplacer("%%", "%%", "%z", offset, "%:z", colonOffset, "%Z", label).Replace(format)
	}
	return timefmt.Format(m.wall, format)
}

var clockLayouts = map[string]string{
	"hours": "15", "minutes": "15:04", "seconds": "15:04:05", "milliseconds": "15:04:05.000", "microseconds": "15:04:05.000000",
}

func (m *moment) iso(separator, precision string) string {
	if m.kind == dateKind {
		return m.wall.Format(time.DateOnly)
	}
	if precision == "auto" {
		if precision = "seconds"; m.wall.Nanosecond() != 0 {
			precision = "microseconds"
		}
	}
	text := m.wall.Format(clockLayouts[precision])
	if m.zone != nil {
		text += offsetText(m.zone.offset, ":")
	}
	if m.kind == timeKind {
		return text
	}
	return m.wall.Format(time.DateOnly) + separator + text
}

func (m *moment) isoformat(_ value.Thread, args value.Args) (value.Value, error) {
	separator, precision := "T", "auto"
	params := map[kind][]any{dateTimeKind: {"sep?", &separator, "timespec?", &precision}, timeKind: {"timespec?", &precision}}
	if err := value.Unpack("isoformat", args, params[m.kind]...); err != nil {
		return nil, err
	}
	if precision != "auto" && clockLayouts[precision] == "" {
		return nil, valueError("timespec must be auto, hours, minutes, seconds, milliseconds or microseconds")
	}
	return value.S(m.iso(separator, precision)), nil
}

// The forms are those of Python 3.11 and later, which include those of earlier versions.
const (
	isoDate   = `(\d{4})(?:-(\d\d)-(\d\d)|(\d\d)(\d\d)|-?W(\d\d)(?:-?(\d))?)`
	isoOffset = `Z|[-+]\d\d(?::?[0-5]\d(?::?[0-5]\d)?)?`
	isoClock  = `(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(` + isoOffset + `)?`
)

var isoForms = map[kind]*regexp.Regexp{
	dateKind:     regexp.MustCompile(`^` + isoDate + `()()()()()$`),
	dateTimeKind: regexp.MustCompile(`^` + isoDate + `(?:.` + isoClock + `)?$`),
	timeKind:     regexp.MustCompile(`^()()()()()()()T?` + isoClock + `$`),
}

func (k kind) fromISOFormat(_ value.Thread, args value.Args) (value.Value, error) {
	var text string
	if err := value.Unpack("fromisoformat", args, "date_string", &text); err != nil {
		return nil, err
	}
	g := isoForms[k].FindStringSubmatch(text)
	if g == nil {
		return nil, valueError("Invalid isoformat string: %s", value.Abbreviate(value.S(text), 80))
	}
	f := fields{number(g[1]), number(g[2] + g[4]), number(g[3] + g[5]), number(g[8]), number(g[9]), number(g[10]), fraction(g[11])}
	if g[6] != "" {
		f.setDate(isoWeekDate(f[0], number(g[6]), max(number(g[7]), 1)))
	}
	z, err := parseOffset(g[12])
	if err != nil {
		return nil, err
	}
	return orError(k.build(f, z))
}

func (f *fields) setDate(t time.Time) { f[0], f[1], f[2] = t.Year(), int(t.Month()), t.Day() }

// number reads digits that a pattern has matched. No digits are zero.
func number(digits string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(digits))
	return n
}

// fraction is the microseconds that the digits after a decimal point stand for.
func fraction(digits string) int { return number((digits + "000000")[:6]) }

// parseOffset reads text that matches isoOffset. Without text there is no zone.
func parseOffset(text string) (*zone, error) {
	if text == "" {
		return nil, nil
	}
	digits := strings.ReplaceAll(text[1:], ":", "") + "000000"
	offset := time.Duration(number(digits[:2])*3600+number(digits[2:4])*60+number(digits[4:6])) * time.Second
	if offset >= day {
		return nil, valueError("an offset from UTC must be less than a day")
	}
	if text[0] == '-' {
		offset = -offset
	}
	return fixedZone(offset), nil
}
