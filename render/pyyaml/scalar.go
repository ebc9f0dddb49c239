package pyyaml

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"dbtls/render/pymodules"
	"dbtls/render/value"
)

// The forms of YAML 1.1's numbers and timestamps, with PyYAML's departures from it:
// an exponent needs a dot and a sign, and a date alone needs two-digit fields.
var (
	intForm       = regexp.MustCompile(`^[-+]?(0|0[0-7_]+|0b[01_]+|0x[[:xdigit:]_]+|[1-9][\d_]*(:[0-5]?\d)*)$`)
	floatForm     = regexp.MustCompile(`^(([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	timestampForm = regexp.MustCompile(`^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?)?$`)
)

// implicitTag is the type of a scalar that has neither quotes nor a tag.
func implicitTag(text string) string {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return "!!null"
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON",
		"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return "!!bool"
	}
	if c := text[0]; c != '-' && c != '+' && c != '.' && (c < '0' || c > '9') {
		return "!!str"
	}
	switch {
	case intForm.MatchString(text):
		return "!!int"
	case floatForm.MatchString(text):
		return "!!float"
	case len(text) >= len(time.DateOnly) && timestampForm.MatchString(text):
		return "!!timestamp"
	}
	return "!!str"
}

func scalarValue(y *yaml.Node) (value.Value, error) {
	tag := "!!str"
	switch {
	case y.Style&yaml.TaggedStyle != 0:
		tag = y.Tag
	case y.Style == 0 || y.Tag == "!":
		tag = implicitTag(y.Value)
	}
	switch tag {
	case "!!str", "!!merge":
		return value.S(y.Value), nil
	case "!!null":
		return value.None, nil
	case "!!bool":
		return parseBool(y.Value)
	case "!!int":
		return parseInt(y.Value)
	case "!!float":
		return parseFloat(y.Value)
	case "!!timestamp":
		return parseTimestamp(y.Value)
	}
	return nil, unknownTag(tag)
}

func unknownTag(tag string) error {
	if strings.HasPrefix(tag, "!!") {
		return errors.New("this YAML tag is not supported here: remove it")
	}
	return errors.New("YAML reads a leading `!` as a tag, which dbt does not know: put the value in quotes")
}

func notA(what string) error {
	return fmt.Errorf("YAML reads this as %s, but it is not a valid one: correct it, or put it in quotes", what)
}

func parseBool(text string) (value.Value, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return value.Bool(true), nil
	case "false", "no", "off":
		return value.Bool(false), nil
	}
	return nil, notA("a boolean")
}

// unsigned returns a number's text without its sign and underscores.
func unsigned(text string) (digits string, negative bool) {
	digits, negative = strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "-")
	return strings.TrimPrefix(digits, "+"), negative
}

func parseInt(text string) (value.Value, error) {
	digits, negative := unsigned(text)
	if len(digits) > value.MaxDigits {
		return nil, notA("an integer")
	}
	base := 0 // by its prefix
	if strings.Contains(digits, ":") {
		base = 10
	}
	total, sixty := new(big.Int), big.NewInt(60)
	for part := range strings.SplitSeq(digits, ":") {
		n, ok := new(big.Int).SetString(part, base)
		if !ok {
			return nil, notA("an integer")
		}
		total.Add(total.Mul(total, sixty), n)
	}
	if negative {
		total.Neg(total)
	}
	return value.NewBigInt(total), nil
}

func parseFloat(text string) (value.Value, error) {
	digits, negative := unsigned(strings.ToLower(text))
	if digits == ".inf" || digits == ".nan" {
		digits = digits[1:]
	}
	parts := strings.Split(digits, ":")
	total := 0.0
	for i := range parts {
		f, err := strconv.ParseFloat(parts[len(parts)-1-i], 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return nil, notA("a number")
		}
		total += f * math.Pow(60, float64(i))
	}
	if negative {
		total = -total
	}
	return value.Float(total), nil
}

func parseTimestamp(text string) (value.Value, error) {
	m := timestampForm.FindStringSubmatch(text)
	if m == nil {
		return nil, notA("a date")
	}
	field := func(i int) int {
		n, _ := strconv.Atoi(m[i]) // an absent field is zero
		return n
	}
	m[7] = (m[7] + "000000")[:6]
	wall := time.Date(field(1), time.Month(field(2)), field(3), field(4), field(5), field(6), field(7)*1000, time.UTC)
	offset := time.Duration(field(10))*time.Hour + time.Duration(field(11))*time.Minute
	if wall.Year() < 1 || int(wall.Month()) != field(2) || wall.Day() != field(3) ||
		field(4) > 23 || field(5) > 59 || field(6) > 59 || offset >= 24*time.Hour {
		return nil, notA("a date")
	}
	switch {
	case m[4] == "":
		return pymodules.NewDate(wall.Date()), nil
	case m[8] == "":
		return pymodules.NewNaiveDateTime(wall), nil
	case m[9] == "-":
		offset = -offset
	}
	return pymodules.NewOffsetDateTime(wall, offset), nil
}
