package lsp

import (
	"context"
	"time"

	"go.lsp.dev/protocol"
)

// pause is how long the user must have stopped typing before work on other files starts.
const pause = 250 * time.Millisecond

// rounds hands each new state to two workers, so that the open files never wait for the rest of the project.
// A round is a request that the next change cancels.
type rounds struct {
	open, rest chan *request
	cancel     context.CancelFunc
	stopped    bool
}

// change applies a change to the state or the workspace, and starts a round that tells the client what follows from it.
func (s *server) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rounds.cancel()
	defer s.startRound()
	apply()
}

func (s *server) startRound() {
	if s.rounds.stopped {
		return
	}
	var ctx context.Context
	ctx, s.rounds.cancel = context.WithCancel(s.ctx)
	replace(s.rounds.open, s.newRequest(ctx))
}

func (r *rounds) stop() {
	r.stopped = true
	r.cancel()
}

// replace puts a round in the place of one that has not begun. Each queue has one sender at a time.
func replace(queue chan *request, r *request) {
	select {
	case <-queue:
	default:
	}
	queue <- r
}

func (s *server) startWorkers() {
	s.rounds = rounds{open: make(chan *request, 1), rest: make(chan *request, 1), cancel: func() {}}
	s.work("the open files", s.rounds.open, func(r *request) {
		defer replace(s.rounds.rest, r)
		s.notify("dbtls/didChange", struct{}{})
		r.publishOpen()
	})
	watched := map[string]bool{}
	// The first check loads the project, and is shown at once. Later ones are shown only if they are slow.
	var patience time.Duration
	s.work("the project", s.rounds.rest, func(r *request) {
		if !wait(r.ctx, pause) {
			return
		}
		r.refreshHints()
		r.watchOutside(watched)
		s.compiled.update(r)
		r.publishClosed(patience)
		patience = time.Second
	})
}

func (s *server) work(what string, queue chan *request, round func(*request)) {
	s.spawn(what, func() error {
		for {
			select {
			case <-s.ctx.Done():
				return nil
			case r := <-queue:
				_ = s.contain(what, func() error {
					round(r)
					return nil
				})
			}
		}
	})
}

// refreshHints has the client ask again for inlay hints, which depend on other files and on the settings.
func (r *request) refreshHints() {
	if len(r.buffers) > 0 && given(given(given(r.client.Workspace).InlayHint).RefreshSupport) {
		r.server.spawn(protocol.MethodWorkspaceInlayHintRefresh, func() error {
			return r.server.call(r.ctx, protocol.MethodWorkspaceInlayHintRefresh, nil, nil)
		})
	}
}
