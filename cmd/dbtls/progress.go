package main

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// showProgress counts files on one line of a terminal, or now and then in a log, until stop is called.
// Quick work shows nothing.
func showProgress(w io.Writer, done *atomic.Int64, total int) (stop func()) {
	every, line, wipe := 5*time.Second, "checked %d of %d files\n", ""
	if isTerminal(w) {
		every, line, wipe = 200*time.Millisecond, "\rchecked %d of %d files", "\r\x1b[K"
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for shown := ""; ; shown = wipe {
			select {
			case <-ticker.C:
				_, _ = fmt.Fprintf(w, line, done.Load(), total) // Progress is not worth failing for.
			case <-stopping:
				_, _ = io.WriteString(w, shown)
				return
			}
		}
	}()
	return func() { close(stopping); <-stopped }
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}
