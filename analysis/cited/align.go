package cited

import (
	"slices"
	"strings"

	"dbtls/render/source"
)

// narrowings bounds the passes of align, each of which is linear.
const narrowings = 8

// align returns the offset in ours that best stands for one in theirs, a text that differs from it.
// It narrows both to the lines between the nearest that they have in common.
func align(theirs, ours string, offset int) int {
	from, to := source.NewFile("", theirs), source.NewFile("", ours)
	a, b := trimmedLines(from), trimmedLines(to)
	number := from.LineAt(offset)
	at, skipped := number-1, 0
	for range narrowings {
		for len(b) > 1 && at > 0 && a[0] == b[0] {
			a, b, at, skipped = a[1:], b[1:], at-1, skipped+1
		}
		for len(b) > 1 && at < len(a)-1 && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		twins := uniqueTwins(a, b)
		if twin, ok := twins[at]; ok {
			a, b, at, skipped = a[at:at+1], b[twin:twin+1], 0, skipped+twin
		}
		for i := at - 1; i >= 0; i-- {
			if twin, ok := twins[i]; ok {
				a, b, at, skipped = a[i:], b[twin:], at-i, skipped+twin
				break
			}
		}
		twins = uniqueTwins(a, b)
		for i := at + 1; i < len(a); i++ {
			if twin, ok := twins[i]; ok {
				a, b = a[:i+1], b[:twin+1]
				break
			}
		}
	}
	best := min(at, len(b)-1)
	if i := slices.Index(b, a[at]); i >= 0 && b[best] != a[at] {
		best = i
	} else if i < 0 {
		for i := range b {
			if likeness(a[at], b[i]) > likeness(a[at], b[best]) {
				best = i
			}
		}
	}
	line, twin := from.Line(number), to.Line(skipped+best+1)
	head, tail := commonEnds(theirs[line.Start:line.End], ours[twin.Start:twin.End])
	if left := line.End - offset; offset-line.Start >= head && left <= tail {
		return twin.End - max(left, 0)
	}
	return twin.Start + min(offset-line.Start, head)
}

func trimmedLines(f *source.File) []string {
	lines := make([]string, len(f.LineStarts()))
	for i := range lines {
		lines[i] = strings.TrimSpace(f.At(f.Line(i + 1)).Text())
	}
	return lines
}

// uniqueTwins pairs the lines that each side has just once.
func uniqueTwins(a, b []string) map[int]int {
	places := func(lines []string) map[string]int {
		found := make(map[string]int, len(lines))
		for i, line := range lines {
			if _, again := found[line]; again || line == "" {
				i = -1
			}
			found[line] = i
		}
		return found
	}
	twins, inB := map[int]int{}, places(b)
	for line, i := range places(a) {
		if j, ok := inB[line]; ok && i >= 0 && j >= 0 {
			twins[i] = j
		}
	}
	return twins
}

func commonEnds(a, b string) (head, tail int) {
	n := min(len(a), len(b))
	for head < n && a[head] == b[head] {
		head++
	}
	for tail < n && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

func likeness(a, b string) int {
	head, tail := commonEnds(a, b)
	return head + tail
}

// distance counts the lines that one text has and the other lacks.
func distance(a, b string) (n int) {
	surplus := map[string]int{}
	for line := range strings.Lines(a) {
		surplus[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(b) {
		surplus[strings.TrimSpace(line)]--
	}
	for _, count := range surplus {
		n += max(count, -count)
	}
	return n
}
