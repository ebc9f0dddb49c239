package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"dbtls/analysis/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Show what was found for the project, and from where", Args: cobra.NoArgs}
	flags, program := addProjectFlags(cmd), addProgramFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// An option that cannot be followed is one more thing to report.
		j, err := flags.open(cmd, nil)
		if j == nil {
			return err
		}
		if j.project == nil && len(j.Projects()) > 0 {
			return j.noProject()
		}
		_, writeErr := fmt.Fprint(cmd.OutOrStdout(), doctor.Report(j.View, j.project, j.program(*program)))
		return cmp.Or(err, writeErr)
	}
	return cmd
}
