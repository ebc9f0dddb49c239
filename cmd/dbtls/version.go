package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the release command, through the linker.
var releaseVersion = "devel"

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, commit and platform of this build",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "dbtls %s %s/%s %s\n", buildVersion(), runtime.GOOS, runtime.GOARCH, runtime.Version())
			return err
		},
	}
}

// buildVersion names this build, as in "0.1.0+375b9fa" or "devel+375b9fa.modified".
func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return releaseVersion
	}
	return versionOf(releaseVersion, info.Settings)
}

func versionOf(release string, settings []debug.BuildSetting) string {
	var commit, modified string
	for _, setting := range settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = fmt.Sprintf("+%.7s", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			modified = ".modified"
		}
	}
	return release + commit + modified
}
