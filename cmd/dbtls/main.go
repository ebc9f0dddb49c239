// Command dbtls is a language server and a command line for dbt and Jinja SQL.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitFaults    = 1
	exitCannotRun = 2
)

// errFaults ends a command that ran, and has already shown the faults that it found.
var errFaults = errors.New("faults were found")

func main() {
	paceCollector()
	err := rootCommand().ExecuteContext(context.Background())
	if errors.Is(err, errFaults) {
		os.Exit(exitFaults)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "dbtls:", err)
		os.Exit(exitCannotRun)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "dbtls",
		Short:         "A language server and compiler for dbt and Jinja SQL",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		compileCommand(),
		checkCommand(),
		whereCommand(),
		doctorCommand(),
		serveCommand(),
		versionCommand(),
	)
	serveOn(root)
	return root
}
