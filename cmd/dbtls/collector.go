package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// freeHeap is how large the heap may grow before collecting it is worth the time.
	freeHeap = 160 << 20
	// growth is how far, in percent, a larger heap may outgrow what is alive in it.
	// A check makes much garbage and is soon over, so it trades memory for time.
	growth, checkGrowth = 60, 200
	// firstHeap is the heap that the runtime starts from, whatever is alive.
	firstHeap = 4 << 20
)

// checking is set once the process is known to run `dbtls check`.
var checking atomic.Bool

// paceCollector replaces Go's pace, which collects a dozen times while a project loads, and then lets the heap double.
// GOGC in the environment overrides it.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		pace(firstHeap)
	}
}

func pace(live uint64) {
	least := growth
	if checking.Load() {
		least = checkGrowth
	}
	// The runtime scales its smallest goal by the percentage too.
	debug.SetGCPercent(max(least, int(100*freeHeap/max(live, firstHeap))-100))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
