package lsp

import (
	"maps"
	"slices"
)

func Requests() []string      { return slices.Sorted(maps.Keys(requests)) }
func Notifications() []string { return slices.Sorted(maps.Keys(notifications)) }

// No input is known to make a real handler panic, or to hold it until it is cancelled.
func init() {
	type trigger struct {
		Now bool `json:"now"`
	}
	fail := func(p *trigger) error {
		if p.Now {
			panic("on purpose")
		}
		return nil
	}
	onNotification("test/panic", func(_ *server, p *trigger) error { return fail(p) })
	onRequest("test/panic", func(_ *request, p *trigger) (any, error) { return nil, fail(p) })
	onRequest("test/wait", func(r *request, p *trigger) (any, error) {
		if p.Now {
			r.server.notify("test/waiting", nil)
			<-r.ctx.Done()
		}
		return "half done", nil
	})
}
