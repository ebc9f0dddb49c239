package symbol

import (
	"slices"
	"strings"
	"unicode/utf8"

	"dbtls/analysis/workspace"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Cursor is a place in a document, with what stands around it.
type Cursor struct {
	Document *workspace.Document
	Index    *Index
	Offset   int
	// Name is the name at the place, or nil.
	Name *Occurrence
	// Fragment is the Jinja around the place, or nil, and Path its nodes there from the outermost in.
	Fragment *Fragment
	Path     []syntax.Node
	// Keys are the keys of YAML that lead to the place. OnKey tells that it is on a further key, of Mapping.
	Keys    []string
	OnKey   bool
	Mapping *pyyaml.Node
}

// CursorAt returns what stands at an offset.
func CursorAt(d *workspace.Document, offset int) *Cursor {
	x := In(d)
	c := &Cursor{Document: d, Index: x, Offset: offset, Name: x.At(offset), Fragment: x.FragmentAt(offset)}
	if c.Fragment != nil {
		c.Path = syntax.PathAt(c.Fragment.Template, offset-c.Fragment.Base)
	}
	if isYAML(d.Role) {
		root, _ := readPastFaults(d.File)
		path := root.PathAt(offset)
		for i := 1; i < len(path); i++ {
			for _, pair := range path[i-1].Entries() {
				if pair.Value == path[i] {
					c.Keys = append(c.Keys, pair.Key.Text())
				} else if pair.Key == path[i] {
					c.OnKey, c.Mapping = true, path[i-1]
				}
			}
		}
	}
	return c
}

// Mark is the name that Probe writes.
const Mark = "dbtls_cursor"

// Probe returns the span of the word at an offset, which may be empty, and a cursor in a copy of the document
// that has Mark in place of that word. A name that is not yet typed thus has its place in the tree.
// Offsets before the word are the same in both.
func Probe(d *workspace.Document, offset int) (*Cursor, source.Span) {
	text := d.File.Text
	word := WordAt(text, offset)
	before, after := text[:word.Start]+Mark, text[word.End:]
	marked := *d
	marked.File = &source.File{Path: d.File.Path, Text: before + after}
	if d.Template != nil {
		marked.Template = syntax.Parse(marked.File, d.Template.Options)
	} else if isYAML(d.Role) {
		marked.File = finishLine(marked.File, len(before))
	}
	return CursorAt(&marked, word.Start+1), word
}

// finishLine adds what a half-typed line of YAML lacks, if that makes the file readable.
func finishLine(f *source.File, offset int) *source.File {
	number := f.LineAt(offset)
	line := f.Line(number)
	endings := []string{"", `"`, `'`, "]", "}", `"]`, "}]"}
	if word := strings.TrimSpace(f.At(line).Text()); strings.TrimPrefix(word, "+") == Mark {
		endings = slices.Insert(endings, 0, ":")
	}
	for _, ending := range endings {
		finished := &source.File{Path: f.Path, Text: f.Text[:line.End] + ending + f.Text[line.End:]}
		if _, problem := pyyaml.Parse(finished); problem == nil {
			return finished
		}
	}
	return f
}

// WordAt returns the letters, digits and underscores on both sides of an offset.
func WordAt(text string, offset int) source.Span {
	return source.Span{
		Start: len(strings.TrimRightFunc(text[:offset], isWordChar)),
		End:   len(text) - len(strings.TrimLeftFunc(text[offset:], isWordChar)),
	}
}

func isWordChar(r rune) bool { return r != utf8.RuneError && value.IsWordChar(r) }

// Up returns the node that is so many levels above the innermost one at the cursor, or nil.
func (c *Cursor) Up(levels int) syntax.Node {
	if levels >= len(c.Path) {
		return nil
	}
	return c.Path[len(c.Path)-1-levels]
}

// LocalOf returns the variable that a name in the cursor's fragment is, or nil.
func (c *Cursor) LocalOf(name *syntax.Name) *Local {
	start := name.Start + c.Fragment.Base
	all := c.Index.Occurrences
	i, _ := slices.BinarySearchFunc(all, start, func(o Occurrence, start int) int { return o.Span.Start - start })
	for ; i < len(all) && all[i].Span.Start == start; i++ {
		if all[i].Kind == Variable {
			return all[i].Local
		}
	}
	return nil
}

// Meaning returns what an expression in the cursor's fragment names: a dotted name, or what a dispatch chooses.
func (c *Cursor) Meaning(v workspace.View, e syntax.Expr) Meaning {
	if call, ok := e.(*syntax.Call); ok && syntax.DottedName(call.Fn) == "adapter.dispatch" {
		name, namespace := dispatchArguments(call)
		return Resolve(v, c.Document, &Occurrence{Kind: Macro, Form: Dispatched, Name: literal(name), Package: literal(namespace)})
	}
	dotted := syntax.DottedName(e)
	for {
		switch x := e.(type) {
		case *syntax.Attr:
			e = x.X
		case *syntax.Name:
			return resolver{v, c.Document}.dotted(c.LocalOf(x), dotted)
		default:
			return Meaning{}
		}
	}
}
