package builtins

import (
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"
)

// invocation stands for one run of dbt.
type invocation struct {
	started time.Time
	id      string
}

// invocationSpan is how long renders share an invocation: the nodes of one compile agree,
// and a server that runs for days does not show the time of its start.
const invocationSpan = time.Minute

var lastInvocation atomic.Pointer[invocation]

func currentInvocation() *invocation {
	last := lastInvocation.Load()
	if last == nil || time.Since(last.started) > invocationSpan {
		var b [16]byte
		_, _ = rand.Read(b[:]) // It never fails.
		b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
		id := fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		lastInvocation.CompareAndSwap(last, &invocation{time.Now().UTC().Truncate(time.Microsecond), id})
	}
	return lastInvocation.Load()
}
