package lsp

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
)

// progress shows the user how far a long piece of work has come. The work never waits for the client.
type progress struct {
	done, total atomic.Int64
	// end must be called when the work is over.
	end context.CancelFunc
}

var progressTokens atomic.Int64

// startProgress shows the title if the work lasts longer than the patience.
func (r *request) startProgress(title string, patience time.Duration) *progress {
	p := new(progress)
	var working context.Context
	working, p.end = context.WithCancel(r.server.ctx)
	if given(given(r.client.Window).WorkDoneProgress) {
		r.server.spawn("progress", func() error {
			if patience > 0 && !wait(working, patience) {
				return nil
			}
			return p.show(working, r.server, title)
		})
	}
	return p
}

func (p *progress) report(done, total int) {
	p.total.Store(int64(total))
	p.done.Store(int64(done))
}

func (p *progress) show(working context.Context, s *server, title string) error {
	token := protocol.String(fmt.Sprint("dbtls-", progressTokens.Add(1)))
	if err := s.call(s.ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil); err != nil {
		return err
	}
	send := func(value any) {
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: encode(value)})
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Percentage: new(uint32)})
	for wait(working, 200*time.Millisecond) {
		if done, total := p.done.Load(), p.total.Load(); total > 0 {
			send(&protocol.WorkDoneProgressReport{Kind: "report", Percentage: new(uint32(done * 100 / total)), Message: new(fmt.Sprintf("%d of %d", done, total))})
		}
	}
	send(&protocol.WorkDoneProgressEnd{Kind: "end"})
	return nil
}

// wait reports whether the time passed before the context ended.
func wait(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
