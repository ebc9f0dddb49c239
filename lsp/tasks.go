package lsp

import (
	"sync"
	"time"
)

// tasks is a group of goroutines that others may join while someone waits for it.
type tasks struct {
	mu      sync.Mutex
	running int
	idle    chan struct{}
}

func (t *tasks) begin() (done func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running++; t.running == 1 {
		t.idle = make(chan struct{})
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.running--; t.running == 0 {
			close(t.idle)
		}
	}
}

// finish waits for the tasks, but not for long: one may be writing to a client that no longer reads.
func (t *tasks) finish(patience time.Duration) {
	t.mu.Lock()
	running, idle := t.running, t.idle
	t.mu.Unlock()
	if running > 0 {
		select {
		case <-idle:
		case <-time.After(patience):
		}
	}
}
