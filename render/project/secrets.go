package project

import (
	"path/filepath"
	"slices"
	"strings"
)

// MayHoldSecrets reports whether a file is one in which people write passwords or tokens, and so must never be quoted.
func MayHoldSecrets(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == "profiles.yml" || name == ".env" || slices.Contains(listNames, name)
}
