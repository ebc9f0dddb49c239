package spelling

import "strings"

// Match grades a name against typed text in lower case: the same, its start, the start of a later word,
// any part of it, or its letters in order from the start of a word.
func Match(name, typed string) (grade int, ok bool) {
	if typed == "" {
		return 0, true
	}
	name = strings.ToLower(name)
	switch at := strings.Index(name, typed); {
	case name == typed:
		return 0, true
	case at == 0:
		return 1, true
	case at > 0 && startsWord(name, at):
		return 2, true
	case at > 0:
		return 3, true
	}
	next := 0
	for i := 0; i < len(name) && next < len(typed); i++ {
		if name[i] == typed[next] && (next > 0 || startsWord(name, i)) {
			next++
		}
	}
	return 4, next == len(typed)
}

func startsWord(name string, at int) bool {
	return at == 0 || strings.IndexByte("_./-+ ", name[at-1]) >= 0
}
