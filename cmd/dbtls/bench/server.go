package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// marked returns a text with a fault that names a number, so that the diagnostics of each edit can be told from the last.
func marked(text string, i int) (edited, name string) {
	name = "bench_" + strconv.Itoa(i) + "_"
	return text + "\n{{ " + name + " }}", name
}

// keystroke edits a file, and waits for its diagnostics.
func (c *client) keystroke(path, text string, i int) {
	edited, name := marked(text, i)
	c.change(path, edited)
	c.awaitFinding(path, name)
}

func (b *bench) completion(ctx context.Context) error {
	dir, err := b.generated(10000)
	if err != nil {
		return err
	}
	// Only letters are typed, since the peer stops completing at a digit.
	const name = "model_"
	complete := func(c *client, typed int) {
		mark := "ref('" + name[:typed]
		text := "select * from {{ " + mark + "') }}\n"
		c.change(probePath, text)
		c.expect("model_0", "textDocument/completion", c.at(probePath, text, mark))
	}
	var first, typing []samples
	for _, program := range slices.DeleteFunc([]string{b.dbtls, b.peer}, func(p string) bool { return p == "" }) {
		var starts, keys samples
		for range b.runs {
			c := start(ctx, program, dir)
			c.open(probePath, probeText)
			complete(c, 0)
			starts = append(starts, time.Since(c.started))
			keys = append(keys, repeat(20*len(name), func(i int) { complete(c, i%len(name)) })...)
			if err := c.close(); err != nil {
				return err
			}
		}
		first, typing = append(first, starts), append(typing, keys)
	}
	header("`ref` completion, 10,000 models", "dbtls", "Peer", "Ratio")
	for i, took := range [][]samples{first, typing} {
		cells := []string{[]string{"From the start of the process", "While typing"}[i], ms(took[0].median()), "", ""}
		if len(took) > 1 {
			cells[2], cells[3] = ms(took[1].median()), times(took[1].median(), took[0].median())
		}
		row(cells...)
	}
	return nil
}

// probes are the requests that are timed: the place of the cursor in the probe, and a text that the answer must hold.
var probes = []struct {
	title, method, mark, want string
	more                      object
}{
	{"Compiled SQL", "dbtls/compile", "select", "web_amount", nil},
	{"Cursor sync", "dbtls/toCompiled", "sum(", "start", nil},
	{"Completion of a ref", "textDocument/completion", "ref('model_000", "model_000", nil},
	{"Completion of a macro", "textDocument/completion", "{{ cen", "cents", nil},
	{"Completion of a column", "textDocument/completion", "    o.", "amount", nil},
	{"Signature help", "textDocument/signatureHelp", "cents(", "scale", nil},
	{"Hover on a ref", "textDocument/hover", "ref('model", "Orders", nil},
	{"Hover on a column", "textDocument/hover", "then o.am", "amount", nil},
	{"Definition", "textDocument/definition", "ref('model", "model_00050", nil},
	{"Highlights", "textDocument/documentHighlight", "{{ ki", "start", nil},
	{"References of a model", "textDocument/references", "ref('model", "probe", object{"context": object{"includeDeclaration": true}}},
	{"References of a macro", "textDocument/references", "{{ cen", "model_00099", object{"context": object{"includeDeclaration": true}}},
	{"Rename of a model", "textDocument/rename", "ref('model", "renamed", object{"newName": "renamed"}},
	{"Rename of a macro", "textDocument/rename", "{{ cen", "renamed", object{"newName": "renamed"}},
	{"Call hierarchy", "textDocument/prepareCallHierarchy", "ref('model", "model_00050", nil},
	{"Lineage", "dbtls/lineage", "", "model_00050", nil},
	{"Semantic tokens", "textDocument/semanticTokens/full", "", "data", nil},
	{"Inlay hints", "textDocument/inlayHint", "", "label", object{"range": object{"start": position(probeText, ""), "end": position(probeText, "1, 2")}}},
	{"Folding", "textDocument/foldingRange", "", "startLine", nil},
	{"Document symbols", "textDocument/documentSymbol", "", "orders", nil},
	{"Workspace symbols", "workspace/symbol", "", "model_00050", object{"query": "model_00050"}},
}

// requests times each request as the first after an edit, in a project that has loaded.
func (b *bench) requests(ctx context.Context) error {
	const repeats = 41
	rows := make([][]time.Duration, len(probes)+2)
	for _, models := range []int{100, 10000} {
		dir, err := b.generated(models)
		if err != nil {
			return err
		}
		c := start(ctx, b.dbtls, dir)
		c.open(probePath, probeText)
		c.awaitProject()
		took := []time.Duration{time.Since(c.started), repeat(10*repeats, func(i int) { c.keystroke(probePath, probeText, i) }).median()}
		for _, p := range probes {
			params := c.at(probePath, probeText, p.mark)
			maps.Copy(params, p.more)
			took = append(took, repeat(repeats, func(i int) {
				c.change(probePath, probeText+"-- "+strconv.Itoa(i))
				c.expect(p.want, p.method, params)
			}).median())
		}
		if err := c.close(); err != nil {
			return err
		}
		for i, t := range took {
			rows[i] = append(rows[i], t)
		}
	}
	titles := []string{"Start to findings for every file", "Keystroke to diagnostics"}
	for _, p := range probes {
		titles = append(titles, p.title)
	}
	header("After an edit", "100 models", "10,000 models", "Ratio")
	for i, t := range rows {
		row(titles[i], ms(t[0]), ms(t[1]), times(t[1], t[0]))
	}
	return nil
}

func (b *bench) hardCases(ctx context.Context) error {
	const models, switched, repeats = 10000, 3000, 21
	dir, err := b.generated(models)
	if err != nil {
		return err
	}
	c := start(ctx, b.dbtls, dir)
	c.open(probePath, probeText)
	header("10,000 models", "Median", "Slowest")
	report := func(title string, took samples) { row(title, ms(took.median()), ms(took.percentile(100))) }

	var loading samples
	c.keystroke(probePath, probeText, 0)
	for i := range repeats {
		// The pause lets the check of the project start again.
		time.Sleep(300 * time.Millisecond)
		loading = append(loading, repeat(1, func(int) { c.keystroke(probePath, probeText, i+1) })...)
	}
	report("Keystroke to diagnostics while the project is being checked", loading)
	c.change(probePath, probeText)
	c.awaitProject()

	c.open(macrosPath, macrosText)
	editMacro := func(i int) string {
		fault, name := marked("", i)
		c.change(macrosPath, strings.Replace(macrosText, "{% endmacro", fault+"{% endmacro", 1))
		return name
	}
	report("Edit of a macro that 1,000 models call, to an open caller's diagnostics", repeat(repeats, func(i int) { c.awaitFinding(probePath, editMacro(i)) }))
	report("The same, to the diagnostics of the last caller", repeat(3, func(i int) { c.awaitFinding(modelPath(1009), editMacro(repeats+i)) }))
	c.change(macrosPath, macrosText)

	c.open(largePath, largeText)
	report("Edit of a model that renders 400 KB, to its SQL and diagnostics", repeat(repeats, func(i int) { c.edit(largePath, largeText, i) }))
	c.notify("textDocument/didClose", c.doc(largePath))

	var open, all samples
	for i := range 3 {
		files, changes, name := map[string]string{}, []object{}, ""
		for m := models - switched; m < models; m++ {
			files[modelPath(m)], name = marked("select 1 as id", i)
			changes = append(changes, object{"uri": c.uri(modelPath(m)), "type": 2})
		}
		if err := writeFiles(dir, files); err != nil {
			return errors.Join(err, c.close())
		}
		begin := time.Now()
		c.notify("workspace/didChangeWatchedFiles", object{"changes": changes})
		c.keystroke(probePath, probeText, i)
		open = append(open, time.Since(begin))
		c.awaitFinding(modelPath(models-1), name)
		all = append(all, time.Since(begin))
	}
	report("Branch switch of 3,000 files, to the open file's diagnostics", open)
	report("The same, to the diagnostics of the last file", all)
	return errors.Join(c.close(), os.RemoveAll(dir))
}

// edit changes a model, and waits for both its compiled SQL and its diagnostics.
func (c *client) edit(path, text string, i int) {
	edited, name := marked(text, i)
	c.change(path, edited)
	c.expect(`"sql"`, "dbtls/compile", c.doc(path))
	c.awaitFinding(path, name)
}

// projectEdits edits each model of a project once, as an unsaved buffer.
func (b *bench) projectEdits(ctx context.Context) error {
	list := exec.CommandContext(ctx, b.dbtls, "compile", "--format", "json")
	list.Dir = b.project
	out, _ := list.Output() // A model with an error is left out below.
	var nodes map[string]struct {
		Kind     string  `json:"kind"`
		Path     string  `json:"path"`
		Compiled *string `json:"compiled"`
	}
	if err := json.Unmarshal(out, &nodes); err != nil {
		return fmt.Errorf("dbtls compile: %w", err)
	}
	c := start(ctx, b.dbtls, b.project)
	c.awaitProject()
	var took samples
	for i, id := range slices.Sorted(maps.Keys(nodes)) {
		n := nodes[id]
		// The file of an installed package's model is not there.
		text, err := os.ReadFile(filepath.Join(b.project, n.Path))
		if err != nil || n.Kind != "model" || n.Compiled == nil {
			continue
		}
		c.open(n.Path, string(text))
		c.edit(n.Path, string(text), 2*i)
		took = append(took, repeat(1, func(int) { c.edit(n.Path, string(text), 2*i+1) })...)
		c.notify("textDocument/didClose", c.doc(n.Path))
	}
	if err := c.close(); err != nil || len(took) == 0 {
		return cmp.Or(err, errors.New("the project has no model that compiles"))
	}
	header(fmt.Sprintf("Edit to SQL and diagnostics, %d models", len(took)), "Time")
	row("Median", ms(took.median()))
	row("95th percentile", ms(took.percentile(95)))
	row("Slowest", ms(took.percentile(100)))
	if b.dbtOne == "" {
		return nil
	}
	// Of three runs the first fills dbt's parse cache, so the median is a warm one.
	dbt, err := measure(ctx, 3, false, b.project, "sh", "-c", b.dbtOne)
	if err == nil {
		row("dbt", fmt.Sprintf("%.1f s: %s the 95th percentile", dbt.time.Seconds(), times(dbt.time, took.percentile(95))))
	}
	return err
}
