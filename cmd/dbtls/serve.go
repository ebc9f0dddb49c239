package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"dbtls/lsp"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Run the language server on standard input and output", Args: cobra.NoArgs}
	serveOn(cmd)
	return cmd
}

// serveOn makes a command run the server.
func serveOn(cmd *cobra.Command) {
	cmd.Flags().Bool("stdio", true, "talk on standard input and output, which is the only way")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// With these caught, the server removes its temporary files also when the editor is killed.
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
		defer stop()
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), zap.InfoLevel))
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprintln(os.Stderr, "dbtls is waiting for an editor to speak LSP. Press Ctrl+C, and run `dbtls help` for the other commands.")
		}
		err := lsp.Serve(ctx, os.Stdin, os.Stdout, lsp.Options{Version: buildVersion(), Log: log})
		if errors.Is(err, lsp.ErrNoShutdown) {
			log.Warn(err.Error())
			return errFaults
		}
		return err
	}
}
