//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"dbtls/render/source"
)

func TestReplaceFileKeepsAllButTheText(t *testing.T) {
	dir := t.TempDir()
	real, link := filepath.Join(dir, "real.sql"), filepath.Join(dir, "link.sql")
	const content = "\uFEFFa,\r\nb\r\n"
	if err := os.WriteFile(real, []byte(content), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(real, link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(real)
	old := source.NewFile(link, content)
	if err := replaceFile(old, "a\r\nb\r\n"); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(real)
	entries, _ := os.ReadDir(dir)
	if got, _ := os.ReadFile(real); string(got) != "\uFEFFa\r\nb\r\n" || after.Mode() != before.Mode() || len(entries) != 2 || entries[0].Type() != os.ModeSymlink {
		t.Errorf("content %q, mode %v, folder %v", got, after.Mode(), entries)
	}
	if err := replaceFile(old, "c"); err == nil {
		t.Error("a file that had changed on disk was overwritten")
	}
	if err := os.Chmod(real, 0o444); err != nil {
		t.Fatal(err)
	}
	if err := replaceFile(source.NewFile(real, "a\r\nb\r\n"), "c"); err == nil && os.Geteuid() != 0 {
		t.Error("a read-only file was overwritten")
	}
}
