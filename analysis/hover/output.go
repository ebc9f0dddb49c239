package hover

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/prose"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// run is one execution of a tag or block.
type run struct {
	frame *sourcemap.Frame
	text  string
}

const (
	maxRuns   = 20
	mayRestOn = "it may rest on a guess: "
)

// describeOutput adds what the statement at the cursor printed, each time that it ran.
func (c *cursor) describeOutput() {
	if c.statement == nil {
		return
	}
	at := c.Document.File.At(c.statement.Extent())
	var runs []run
	switch s := c.statement.(type) {
	case *syntax.Output:
		for _, printed := range c.log().Prints {
			if printed.At == at {
				runs = append(runs, run{printed.Frame, printed.Text})
			}
		}
	case *syntax.For, *syntax.If, *syntax.CallBlock, *syntax.FilterBlock, *syntax.With, *syntax.Block, *syntax.Include:
		for _, block := range c.log().Blocks {
			if block.At == at {
				runs = append(runs, run{block.Frame, block.Text})
			}
		}
	case *syntax.Macro:
		if c.Document.Role != dbt.DocsFile {
			c.describeWhole(c.tag())
		}
		return
	case *syntax.SetBlock:
		if name, ok := s.Target.(*syntax.Name); ok && c.Text.IsEmpty() {
			c.about(c.tag())
			c.addValues(name.Name, name.Span)
		}
		return
	default:
		return
	}
	p := c.preview()
	if p == nil {
		return
	}
	if !c.Text.IsEmpty() && isBlank(runs) {
		return
	}
	c.about(c.tag())
	if len(p.Errors) > 0 && len(runs) == 0 {
		c.Text.Linef("No SQL to show: %s", p.Errors[0].Message)
		return
	}
	if c.Document.Role == dbt.MacroFile {
		c.Text.Linef("In %s, this prints:", p.Title)
	} else if !c.Text.IsEmpty() {
		c.Text.Linef("This prints:")
	}
	c.addRuns(runs)
	if len(p.Errors) > 0 {
		c.Text.Linef("Then the render stops: %s", p.Errors[0].Message)
	} else if c.log().Truncated {
		c.Text.Linef("The render is too large to record in full, so this may have run more often.")
	}
	c.addDoubts(c.doubtsAbout(at, runs), false)
}

func isBlank(runs []run) bool {
	return !slices.ContainsFunc(runs, func(r run) bool { return strings.TrimSpace(r.text) != "" })
}

// tag returns the statement's tag at the cursor.
func (c *cursor) tag() source.Span {
	tags := c.statement.Tags()
	return tags[slices.IndexFunc(tags, func(t syntax.Tag) bool { return t.Touches(c.Offset) })].Span
}

func (c *cursor) addRuns(runs []run) {
	switch {
	case len(runs) == 0:
		c.Text.Linef("Not reached under this setting.")
	case isBlank(runs):
		c.Text.Linef("Prints nothing.")
	case len(runs) == 1:
		c.Text.Block("sql", runs[0].text)
	default:
		shown := runs[:min(len(runs), maxRuns)]
		short := !slices.ContainsFunc(shown, func(r run) bool {
			return len(strings.TrimSpace(r.text)) > 120 || strings.Contains(strings.TrimSpace(r.text), "\n")
		})
		for i, r := range shown {
			label, text := runLabel(r.frame, i, len(runs)), strings.TrimSpace(r.text)
			switch {
			case text == "":
				c.Text.Itemf("%s: nothing", label)
			case short:
				c.Text.Itemf("%s: %s", label, prose.Code(text))
			default:
				c.Text.Itemf("%s:", label)
				c.Text.Block("sql", r.text)
			}
		}
		if len(runs) > len(shown) {
			c.Text.Linef("And %d more.", len(runs)-len(shown))
		}
	}
}

// runLabel numbers a run by its loops, as in "iteration 2.1", or else by its order.
func runLabel(frame *sourcemap.Frame, index, total int) string {
	var steps []string
	inLoops := 1
	for f := frame; f != nil; f = f.Parent {
		if f.Kind == sourcemap.Iteration {
			steps, inLoops = slices.Insert(steps, 0, fmt.Sprint(f.Index+1)), inLoops*max(f.Length, 1)
		} else if inLoops < total {
			return fmt.Sprint("run ", index+1)
		}
	}
	if len(steps) == 0 {
		return fmt.Sprint("run ", index+1)
	}
	return "iteration " + strings.Join(steps, ".")
}

// doubtsAbout returns why a statement's output may not be the real one. Any guess counts,
// since it may have set a variable that the statement reads.
func (c *cursor) doubtsAbout(at source.Location, runs []run) (reasons []string) {
	add := func(reason string) {
		if !slices.Contains(reasons, reason) && len(reasons) < maxDoubts {
			reasons = append(reasons, reason)
		}
	}
	within := func(place source.Location, frame *sourcemap.Frame) bool {
		for !at.Holds(place) {
			if frame == nil {
				return false
			}
			place, frame = frame.At, frame.Parent
		}
		return true
	}
	r := c.render()
	for _, printed := range r.Log.Prints {
		if u := value.FindUnknown(printed.Value); u != nil && len(runs) > 0 && within(printed.At, printed.Frame) {
			add(u.Reason)
		}
	}
	for _, note := range r.Notes {
		if within(note.At, note.Frame) {
			add(note.Reason)
		}
	}
	for _, guess := range r.Log.Guesses {
		if len(reasons) == 0 && (guess.At.File != at.File || guess.At.Start < at.End || guess.Frame != nil) {
			add(mayRestOn + guess.Reason)
		}
	}
	return reasons
}
