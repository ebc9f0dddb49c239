package pymodules

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"dbtls/render/value"
)

var (
	monthNames = strings.Fields("january february march april may june july august september october november december")
	dayNames   = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")

	// directives say what text each directive accepts. A number may lack its leading zeros, and the longest reading comes first.
	directives = map[string]string{
		"Y": `\d{4}`, "G": `\d{4}`, "y": `\d\d`, "f": `\d{1,6}`, "w": `[0-6]`, "u": `[1-7]`, "p": `am|pm`, "Z": `utc|gmt`,
		"m": `1[0-2]|0?[1-9]`, "I": `1[0-2]|0?[1-9]`, "d": `3[01]|[12]\d|[0 ]?[1-9]`, "H": `2[0-3]|[01]?\d`,
		"M": `[0-5]?\d`, "S": `6[01]|[0-5]?\d`, "U": `5[0-3]|[0-4]?\d`, "W": `5[0-3]|[0-4]?\d`, "V": `5[0-3]|[0-4]?\d`,
		"j": `36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{0,2}[1-9]`, "z": `(?-i:Z)|[-+]\d\d:?[0-5]\d(?::?[0-5]\d)?`,
		"B": strings.Join(monthNames, "|"), "b": abbreviations(monthNames), "A": strings.Join(dayNames, "|"), "a": abbreviations(dayNames),
	}
	composites  = strings.NewReplacer("%%", "%%", "%c", "%a %b %d %H:%M:%S %Y", "%x", "%m/%d/%y", "%X", "%H:%M:%S")
	formatPiece = regexp.MustCompile(`(?s)%.?|\s+|[^%\s]+`)
)

func abbreviations(names []string) string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = name[:3]
	}
	return strings.Join(short, "|")
}

// strptime follows Python in what it refuses too, which the formatting library's parser does not.
func strptime(_ value.Thread, args value.Args) (value.Value, error) {
	var text, format string
	if err := value.Unpack("strptime", args, "date_string", &text, "format", &format); err != nil {
		return nil, err
	}
	pattern, err := formatPattern(format)
	if err != nil {
		return nil, err
	}
	groups := pattern.FindStringSubmatch(text)
	if groups == nil || groups[0] != text {
		return nil, valueError("time data %s does not match format %s", value.Abbreviate(value.S(text), 80), value.Abbreviate(value.S(format), 80))
	}
	read := reading{}
	for i, letter := range pattern.SubexpNames() {
		read[letter] = strings.ToLower(groups[i])
	}
	z, err := parseOffset(read["z"])
	if err != nil {
		return nil, err
	}
	return orError(dateTimeKind.build(read.fields(), z))
}

func formatPattern(format string) (*regexp.Regexp, error) {
	var pattern strings.Builder
	for _, piece := range formatPiece.FindAllString(composites.Replace(format), -1) {
		switch {
		case piece == "%%":
			pattern.WriteString("%")
		case piece[0] == '%' && directives[piece[1:]] == "":
			return nil, valueError("'%s' is a bad directive in the format", piece)
		case piece[0] == '%':
			pattern.WriteString("(?P<" + piece[1:] + ">" + directives[piece[1:]] + ")")
		case strings.TrimSpace(piece) == "":
			pattern.WriteString(`\s+`)
		default:
			pattern.WriteString(regexp.QuoteMeta(piece))
		}
	}
	compiled, err := regexp.Compile("(?i)^" + pattern.String())
	if err != nil {
		return nil, valueError("the format is too long")
	}
	return compiled, nil
}

// reading is the text that each directive matched.
type reading map[string]string

// either returns the number of the first directive that is there.
func (r reading) either(fallback int, letters ...string) int {
	for _, letter := range letters {
		if r[letter] != "" {
			return number(r[letter])
		}
	}
	return fallback
}

// index finds a name that a directive gave in full or in part, or -1.
func (r reading) index(names []string, full, short string) int {
	given := r[full] + r[short]
	return slices.IndexFunc(names, func(name string) bool { return len(given) >= 3 && name[:3] == given[:3] })
}

func (r reading) fields() fields {
	year := r.either(1900, "Y", "G")
	if r["y"] != "" {
		year = 1969 + (number(r["y"])+31)%100
	}
	hour := r.either(0, "H")
	if r["I"] != "" {
		if hour = number(r["I"]) % 12; r["p"] == "pm" {
			hour += 12
		}
	}
	month := r.either(max(r.index(monthNames, "B", "b"), 0)+1, "m")
	f := fields{year, month, r.either(1, "d"), hour, r.either(0, "M"), r.either(0, "S"), fraction(r["f"])}

	weekday := r.index(dayNames, "A", "a")
	if n := r.either(-1, "u", "w"); n >= 0 {
		weekday = (n + 6) % 7
	}
	newYear := moment{wall: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)}
	switch {
	case r["j"] != "":
		f.setDate(newYear.wall.AddDate(0, 0, number(r["j"])-1))
	case weekday < 0:
	case r["V"] != "":
		f.setDate(isoWeekDate(year, number(r["V"]), weekday+1))
	case r["W"] != "" || r["U"] != "":
		first := newYear.weekday()
		if r["U"] != "" { // weeks start on Sunday
			first, weekday = (first+1)%7, (weekday+1)%7
		}
		days := weekday - first
		if week := r.either(0, "U", "W"); week > 0 {
			days = (7-first)%7 + (week-1)*7 + weekday
		}
		f.setDate(newYear.wall.AddDate(0, 0, days))
	}
	return f
}
