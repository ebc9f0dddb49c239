package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"dbtls/analysis/check"
	"dbtls/analysis/patch"
	"dbtls/render/source"
)

// fix repairs the files that have findings, one fix at a time, since each is tried on the text that the last one left.
// It leaves the job looking at the repaired files, and goes on past one that cannot be written.
func (j *job) fix(findings []check.Finding, messages io.Writer) error {
	var paths []string
	var failures []error
	for _, f := range findings {
		paths = append(paths, f.At.File.Path)
	}
	for _, path := range slices.Compact(paths) {
		// Every fix takes a finding away and adds none, so this ends.
		for {
			finding, fix, ok := j.nextFix(path)
			if !ok {
				break
			}
			text := fix.Apply()
			if err := replaceFile(fix.File, text); err != nil {
				failures = append(failures, fmt.Errorf("cannot repair %s: %w", j.relative(fix.File.Path), err))
				break
			}
			_, _ = fmt.Fprintf(messages, "%s: fixed: %s [%s]\n", j.place(fix.File.At(fix.Edits[0].Span)), fix.Title, finding.Code)
			j.workspace.Open(fix.File.Path, text)
			j.View = j.workspace.View(j.Reader.Context())
		}
	}
	return errors.Join(failures...)
}

func (j *job) nextFix(path string) (check.Finding, patch.Fix, bool) {
	for _, f := range check.File(j.View, path) {
		if f.Severity == check.Hint {
			continue
		}
		if fixes := check.Fixes(j.View, f); len(fixes) > 0 && fixes[0].Preferred {
			return f, fixes[0], true
		}
	}
	return check.Finding{}, patch.Fix{}, false
}

// replaceFile gives a file new text, so that a reader sees all of the old or all of the new.
// The file keeps its byte-order mark and its permissions, and a link to it stays a link.
func replaceFile(old *source.File, text string) error {
	path, err := filepath.EvalSymlinks(old.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// A rename would replace even a file that the user may not write.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	content, err := io.ReadAll(file)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	onDisk := source.Decode(path, content)
	if onDisk.Text != old.Text {
		return errors.New("it changed while it was being checked: run the command again")
	}
	mark := content[:len(content)-len(onDisk.Text)]

	temporary, err := os.CreateTemp(filepath.Dir(path), ".dbtls-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.WriteString(string(mark) + text)
	if err = cmp.Or(err, temporary.Chmod(info.Mode().Perm()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
