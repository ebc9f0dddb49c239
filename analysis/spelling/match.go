package spelling

import "strings"

// The grades of a match, the best first. The letters of a Scattered one are in order, and the first starts a word.
const (
	Same = iota
	AtStart
	AtWord
	Inside
	Scattered
)

// Match grades a name against typed text in lower case.
func Match(name, typed string) (grade int, ok bool) {
	if typed == "" {
		return Same, true
	}
	switch name = strings.ToLower(name); {
	case name == typed:
		return Same, true
	case strings.HasPrefix(name, typed):
		return AtStart, true
	case strings.Contains(name, typed):
		for at := range len(name) {
			if startsWord(name, at) && strings.HasPrefix(name[at:], typed) {
				return AtWord, true
			}
		}
		return Inside, true
	}
	next := 0
	for i := 0; i < len(name) && next < len(typed); i++ {
		if name[i] == typed[next] && (next > 0 || startsWord(name, i)) {
			next++
		}
	}
	return Scattered, next == len(typed)
}

func startsWord(name string, at int) bool {
	return at == 0 || strings.IndexByte("_./-+ ", name[at-1]) >= 0
}
