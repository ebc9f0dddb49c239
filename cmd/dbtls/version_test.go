package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheCommit(t *testing.T) {
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "375b9fa0c1d2e3f405162738495a6b7c8d9e0f12"}
	for want, settings := range map[string][]debug.BuildSetting{
		"1.2.0":                  nil,
		"1.2.0+375b9fa":          {commit, {Key: "vcs.modified", Value: "false"}},
		"1.2.0+375b9fa.modified": {{Key: "vcs.modified", Value: "true"}, commit},
	} {
		if got := versionOf("1.2.0", settings); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
