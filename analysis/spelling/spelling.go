// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// most bounds the names that Closest returns, and longest the name that it looks for.
const most, longest = 3, 200

// Closest returns the candidates that the fewest slips of typing lead to from a name, sorted, or none if
// all are far. Sure tells that there is one, and that it is not merely another of a numbered series.
func Closest(name string, candidates []string) (closest []string, sure bool) {
	wanted := []rune(strings.ToLower(name))
	if len(wanted) > longest {
		return nil, false
	}
	best := min(len(wanted)/3, 3)
	for _, candidate := range candidates {
		if candidate == name || len(candidate) < len(wanted)-best {
			continue
		}
		switch d := distance(wanted, []rune(strings.ToLower(candidate)), best); {
		case d < best:
			best, closest = d, append(closest[:0], candidate)
		case d == best:
			closest = append(closest, candidate)
		}
	}
	slices.Sort(closest)
	closest = slices.Compact(closest)
	sure = len(closest) == 1 && best <= 1+len(wanted)/12 && digits(name) == digits(closest[0])
	return closest[:min(len(closest), most)], sure
}

// Hint words the names to end a message, and is empty if there are none.
func Hint(closest []string) string {
	if len(closest) == 0 {
		return ""
	}
	return "; did you mean '" + strings.Join(closest, "' or '") + "'?"
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

// distance counts the letters to add, drop, change or swap with the next. Past the limit it gives limit+1.
func distance(a, b []rune, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	rows := make([]int, 3*(len(b)+1))
	older, last, row := rows[:len(b)+1], rows[len(b)+1:2*len(b)+2], rows[2*len(b)+2:]
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := 1
			if a[i] == b[j] {
				change = 0
			}
			row[j+1] = min(last[j]+change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
		older, last, row = last, row, older
	}
	return min(last[len(b)], limit+1)
}
