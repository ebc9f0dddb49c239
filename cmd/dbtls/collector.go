package main

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// freeHeap is how large the heap may grow before collecting it is worth the time.
	freeHeap = 128 << 20
	// firstHeap is the heap that the runtime starts from, whatever is alive.
	firstHeap = 4 << 20
)

// How far, in percent, a larger heap may outgrow what is alive in it. A compile keeps most of what it makes,
// a check makes much garbage and is soon over, and a server should collect seldom while the user types.
const (
	compileGrowth = 35
	checkGrowth   = 200
	serverGrowth  = 80
)

// growth is zero until a command sets its own.
var growth atomic.Int32

// paceCollector replaces Go's pace, which collects a dozen times while a project loads, and then lets the heap double.
// GOGC in the environment overrides it.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		pace(firstHeap)
	}
}

func pace(live int64) {
	// The runtime scales its smallest goal by the percentage too.
	live = max(live, firstHeap)
	// Far above freeHeap, tight growth would make the time grow faster than the project.
	room := max(freeHeap-live, min(3*(live-freeHeap), live))
	debug.SetGCPercent(max(int(cmp.Or(growth.Load(), serverGrowth)), int(100*room/live)))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(int64(sample[0].Value.Uint64()))
	}, struct{}{})
}
