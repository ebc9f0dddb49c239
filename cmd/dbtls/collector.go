package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// freeHeap is how large the heap may grow before collecting it is worth the time.
	freeHeap = 160 << 20
	// growth is how far, in percent, a larger heap may outgrow what is alive in it.
	growth = 60
	// firstHeap is the heap that the runtime starts from, whatever is alive.
	firstHeap = 4 << 20
)

// paceCollector replaces Go's pace, which collects a dozen times while a project loads, and then lets the heap double.
// GOGC in the environment overrides it.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		pace(firstHeap)
	}
}

func pace(live uint64) {
	// The runtime scales its smallest goal by the percentage too.
	debug.SetGCPercent(max(growth, int(100*freeHeap/max(live, firstHeap))-100))
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
