package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// linkedNotices gathers the licences of Go and of the modules linked into a package, which must travel with a binary.
func linkedNotices(env []string, pkg string) ([]byte, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}{{end}}"
	list, err := command(env, "go", "list", "-deps", "-f", format, pkg).Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var notices []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			notices = fmt.Appendf(notices, "== %s\n\n%s\n", module, text)
		}
	}
	return notices, nil
}
