package lsp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"dbtls/lsp/editortest"
)

var soakEdits = flag.Int("soak", 2000, "the number of edits in TestSoak")

// TestSoak edits a model and its macro while requests run and are cancelled.
func TestSoak(t *testing.T) {
	const model, macro = "models/open.sql", "macros/columns.sql"
	goroutines := runtime.NumGoroutine()
	e := editortest.Start(t, unionProject, "")
	e.Open(model)
	e.Open(macro)
	e.Replace(model, "from t", "from t_0_")
	e.Replace(macro, "as b", "as b_0_")
	last := map[string]int{}
	random := rand.New(rand.NewPCG(1, 2))
	methods := []string{"dbtls/compile", "textDocument/hover", "textDocument/codeAction", "textDocument/inlayHint", "dbtls/lineage"}
	var asking sync.WaitGroup
	var heap []uint64
	for i := 1; i <= *soakEdits; i++ {
		name := []string{model, macro}[random.IntN(2)]
		e.Replace(name, fmt.Sprint("_", last[name], "_"), fmt.Sprint("_", i, "_"))
		last[name] = i
		method, params := methods[random.IntN(len(methods))], e.At(name, "columns")
		asking.Go(func() { _ = e.Call(method, params, nil) })
		if random.IntN(3) == 0 {
			// Ids count up, so this is the request above or one near it.
			e.Notify("$/cancelRequest", object{"id": i + i/100})
		}
		if i%100 == 0 {
			asking.Wait()
			wantSQL(t, e, model, fmt.Sprintf("select 1 as a, 2 as b_%d_ from t_%d_", last[macro], last[model]))
			e.AwaitCodes(model)
			e.Forget()
		}
		if i%(*soakEdits/4) == 0 {
			runtime.GC()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc>>10)
		}
	}
	if t.Logf("the heap after each quarter, in KiB: %v", heap); heap[3] > heap[0]+2048 {
		t.Error("the heap grows")
	}
	e.Input.Close()
	_ = e.Wait()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > goroutines; runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-goroutines)
		}
	}
}
