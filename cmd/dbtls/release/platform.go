package main

import (
	"fmt"
	"slices"
	"strings"
)

type platform struct {
	os, arch string // as Go names them
	vscode   string // as vsce names the pair
	binary   string
	archive  string
}

var platforms = []platform{
	{"linux", "amd64", "linux-x64", "dbtls", ".tar.gz"},
	{"linux", "arm64", "linux-arm64", "dbtls", ".tar.gz"},
	{"darwin", "amd64", "darwin-x64", "dbtls", ".tar.gz"},
	{"darwin", "arm64", "darwin-arm64", "dbtls", ".tar.gz"},
	{"windows", "amd64", "win32-x64", "dbtls.exe", ".zip"},
	{"windows", "arm64", "win32-arm64", "dbtls.exe", ".zip"},
}

func (p platform) String() string { return p.os + "/" + p.arch }

// choosePlatforms reads a list with commas; an empty one means all.
func choosePlatforms(list string) ([]platform, error) {
	if list == "" {
		return platforms, nil
	}
	var chosen []platform
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(platforms, func(p platform) bool { return p.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("no platform %q; choose from %v", name, platforms)
		}
		chosen = append(chosen, platforms[i])
	}
	return chosen, nil
}
