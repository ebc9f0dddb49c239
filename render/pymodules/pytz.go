package pymodules

import (
	_ "embed"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and slim containers have no zone files

	"dbtls/render/value"
)

// zoneList has the names of the IANA database, one a line, with "rare" after those that pytz does not call common.
// Go can neither list its zones nor find one in another letter case, as pytz does.
//
//go:embed zones.txt
var zoneList string

// Pytz returns modules.pytz.
func Pytz() value.Value {
	return pytzModule{module(map[string]body{"timezone": timezone, "FixedOffset": fixedOffset}, map[string]value.Value{"utc": pytzUTC})}
}

type pytzModule struct{ *value.Object }

func (p pytzModule) Attr(t value.Thread, name string) (value.Value, error) {
	switch name {
	case "all_timezones", "common_timezones":
		return zoneNames(name == "all_timezones"), nil
	case "all_timezones_set", "common_timezones_set":
		return orError(value.NewSet(zoneNames(name == "all_timezones_set").Items...))
	case "country_names", "country_timezones":
		return value.NewUnknown(t, name, "dbtls does not have pytz's tables of countries"), nil
	}
	return p.Attrs[name], nil
}

func zoneNames(all bool) *value.List {
	var names []string
	for line := range strings.Lines(zoneList) {
		if words := strings.Fields(line); all || len(words) == 1 {
			names = append(names, words[0])
		}
	}
	return value.Strings(names)
}

// regions loads each zone at its first use. The keys are in lower case.
var regions = sync.OnceValue(func() map[string]func() *zone {
	loaders := map[string]func() *zone{}
	for line := range strings.Lines(zoneList) {
		name := strings.Fields(line)[0]
		loaders[strings.ToLower(name)] = sync.OnceValue(func() *zone { return loadRegion(name) })
	}
	return loaders
})

// loadRegion returns a zone at its earliest offset, often local mean time, as pytz.timezone does.
func loadRegion(name string) *zone {
	if name == "UTC" {
		return pytzUTC
	}
	rules, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	z := (&zone{kind: pytzRegion, name: name, rules: rules}).at(time.Time{})
	if _, change := (time.Time{}).In(rules).ZoneBounds(); change.IsZero() {
		z.kind = pytzStatic
	}
	return z
}

func timezone(_ value.Thread, args value.Args) (value.Value, error) {
	var name string
	if err := value.Unpack("timezone", args, "zone", &name); err != nil {
		return nil, err
	}
	if load := regions()[strings.ToLower(name)]; load != nil && load() != nil {
		return load(), nil
	}
	return nil, value.Errorf("UnknownTimeZoneError", "there is no time zone %s: use a name such as 'America/New_York'", value.Abbreviate(value.S(name), 80))
}

func fixedOffset(_ value.Thread, args value.Args) (value.Value, error) {
	var minutes int
	switch err := value.Unpack("FixedOffset", args, "offset", &minutes); {
	case err != nil:
		return nil, err
	case minutes == 0:
		return pytzUTC, nil
	case minutes <= -24*60 || minutes >= 24*60:
		return nil, valueError("the offset counts minutes, and must be less than a day")
	}
	return &zone{kind: pytzFixed, offset: time.Duration(minutes) * time.Minute}, nil
}
