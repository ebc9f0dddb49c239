package snapshot

import (
	"iter"
	"path/filepath"
	"strings"
)

// Ancestors yields the folders above a clean path, the nearest first.
func Ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at, dir := path, filepath.Dir(path); dir != at && yield(dir); at, dir = dir, filepath.Dir(dir) {
		}
	}
}

// Upward yields a folder, and then its Ancestors.
func Upward(dir string) iter.Seq[string] { return Ancestors(filepath.Join(dir, "_")) }

// Below returns the part of a clean path that lies below a folder.
func Below(dir, path string) (rest string, ok bool) {
	const separator = string(filepath.Separator)
	if rest, ok = strings.CutPrefix(path, strings.TrimSuffix(dir, separator)); ok {
		return strings.CutPrefix(rest, separator)
	}
	return "", false
}

// Relative returns a path as seen from a folder, with forward slashes. One that cannot be reached from there stays whole.
func Relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
