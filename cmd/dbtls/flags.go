package main

import (
	"github.com/spf13/cobra"

	"dbtls/analysis/workspace"
)

// projectFlags are the flags of every command that reads a project.
type projectFlags struct {
	dir      string
	settings workspace.Settings
}

func addProjectFlags(cmd *cobra.Command) *projectFlags {
	f, flags := &projectFlags{}, cmd.Flags()
	flags.StringVar(&f.dir, "project-dir", "", "the folder of dbt_project.yml (default: the one at or above the working folder)")
	flags.StringVar(&f.settings.ProfilesDir, "profiles-dir", "", "the folder of profiles.yml")
	flags.StringVar(&f.settings.Profile, "profile", "", "the profile, in place of the project's")
	flags.StringVarP(&f.settings.Target, "target", "t", "", "the target, in place of the profile's")
	flags.StringVar(&f.settings.Vars, "vars", "", "vars as YAML, such as '{wide: true}'")
	flags.BoolVar(&f.settings.Incremental, "incremental", false, "render incremental models as on a later run, not as on the first build")
	flags.StringVar(&f.settings.Context, "context", "", "a YAML or JSON `file` of values for plain Jinja templates")
	flags.StringVar(&f.settings.As, "as", "", "the `name` for each item, if the context is a list")
	return f
}
