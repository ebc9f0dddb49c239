package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lengths memoizes the length of a file's first line, and counts how often it and its user run.
type lengths struct {
	store         Store
	lines, counts int
}

func (l *lengths) of(ctx context.Context, s *Snapshot, path string) int {
	return Memo(s.Reader(ctx), &l.store, path, func(r *Reader) int {
		l.counts++
		return len(Select(r, func(r *Reader) string {
			l.lines++
			if f := r.Read(path); f != nil {
				line, _, _ := strings.Cut(f.Text, "\n")
				return line
			}
			return ""
		}))
	})
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestResultIsComputedAgainOnlyWhenWhatItReadChanges(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "sub", "a"), filepath.Join(dir, "b")
	write(t, a, "one\ntwo")
	var l lengths
	s := New().WithBuffer(b, "")
	first := s
	for _, step := range []struct {
		name         string
		change       func() *Snapshot
		want, counts int
	}{
		{"first", func() *Snapshot { return s }, 3, 1},
		{"edit of another file", func() *Snapshot { return s.WithBuffer(b, "x") }, 3, 1},
		{"opening", func() *Snapshot { return s.WithBuffer(a, "one\ntwo") }, 3, 1},
		{"edit of another line", func() *Snapshot { return s.WithBuffer(a, "one\n2") }, 3, 1},
		{"edit of the line", func() *Snapshot { return s.WithBuffer(a, "three\n2") }, 5, 2},
		{"closing unsaved", func() *Snapshot { return s.WithoutBuffer(a) }, 3, 3},
		{"unreported change", func() *Snapshot { write(t, a, "four"); return s }, 3, 3},
		{"change to the folder", func() *Snapshot { return s.WithDiskChanges(filepath.Dir(a)) }, 4, 4},
		{"deletion", func() *Snapshot { _ = os.Remove(a); return s.WithDiskChanges(a) }, 0, 5},
		{"an old snapshot", func() *Snapshot { return first }, 3, 6},
	} {
		s = step.change()
		if got := l.of(t.Context(), s, a); got != step.want || l.counts != step.counts {
			t.Fatalf("after %s: length %d from %d computations, want %d from %d", step.name, got, l.counts, step.want, step.counts)
		}
	}
}

func TestTypingElsewhereReadsNothingAgain(t *testing.T) {
	var l lengths
	s := New().WithBuffer("a", "one").WithBuffer("b", "")
	l.of(t.Context(), s, "a")
	l.of(t.Context(), s.WithBuffer("b", "x"), "a")
	if l.lines != 1 {
		t.Errorf("the file was read %d times, want once", l.lines)
	}
}

func TestCancelledAndTrialResultsAreNotKept(t *testing.T) {
	var l lengths
	s := New().WithBuffer("a", "one")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	l.of(cancelled, s, "a")
	l.of(t.Context(), s, "a")
	if got := l.of(t.Context(), s.Trial("a", "seven"), "a"); got != 5 {
		t.Errorf("the trial gives %d, want 5", got)
	}
	if got := l.of(t.Context(), s, "a"); got != 3 || l.counts != 3 {
		t.Errorf("length %d from %d computations, want 3 from 3", got, l.counts)
	}
}

func TestCycleGivesTheSameWhereverItIsEntered(t *testing.T) {
	var store Store
	var chain func(r *Reader, name string) string
	chain = func(r *Reader, name string) string {
		return Memo(r, &store, name, func(r *Reader) string { return name + chain(r, r.Read(name).Text) })
	}
	r := New().WithBuffer("a", "b").WithBuffer("b", "a").Reader(t.Context())
	if a, b := chain(r, "a"), chain(r, "b"); a != "ab" || b != "ba" {
		t.Errorf("got %q and %q, want ab and ba", a, b)
	}
}

func TestListShowsUnsavedFilesAndParallelReadsAreRecorded(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a"), "1")
	var cell Cell[[]string]
	texts := func(s *Snapshot) []string {
		return cell.Share(s.Reader(t.Context()), func(r *Reader) []string {
			entries := r.List(dir)
			texts := make([]string, len(entries))
			Each(r, len(entries), func(r *Reader, i int) { texts[i] = r.Read(filepath.Join(dir, entries[i].Name)).Text })
			return texts
		})
	}
	s := New()
	texts(s)
	for _, text := range []string{"2", "3"} {
		s = s.WithBuffer(filepath.Join(dir, "b"), text)
		if got := texts(s); !slices.Equal(got, []string{"1", text}) {
			t.Errorf("got %q, want 1 and %s", got, text)
		}
	}
}

func TestAOneOffResultServesOnlyItsOwnSnapshot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	var l lengths
	s, ctx := New().WithBuffer(path, "one"), OneOff(t.Context())
	if first, again := l.of(ctx, s, path), l.of(ctx, s, path); first != 3 || again != 3 || l.counts != 1 {
		t.Errorf("got %d and %d in %d runs", first, again, l.counts)
	}
	if got := l.of(t.Context(), s.WithBuffer(path, "three"), path); got != 5 {
		t.Errorf("after an edit the length is %d", got)
	}
}
