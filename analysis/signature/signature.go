// Package signature tells how the macro, function or filter around a cursor is called.
package signature

import (
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/syntax"
)

// Help is the forms of one call.
type Help struct {
	Forms []Form
	// Active is the index of the form that fits the arguments so far.
	Active int
}

// Form is a signature with the index of the parameter that the cursor is at, or -1.
type Form struct {
	*describe.Signature
	Parameter int
}

// At returns the help for the innermost known call whose parentheses hold a cursor, or nil.
func At(v workspace.View, path string, offset int) *Help {
	d := v.Document(path)
	if d == nil {
		return nil
	}
	c, word := symbol.Probe(d, offset)
	for _, n := range slices.Backward(c.Path) {
		args, signatures := describe.Callee(v, c, n)
		at := c.Offset - c.Fragment.Base
		if len(signatures) == 0 || at <= args.Parens.Start || at >= args.Parens.End {
			continue
		}
		position, name := argumentAt(c.Fragment.Template.File.Text, args, at)
		isBegun := name == "" && position > 0 && args.Args[position-1].Name != ""
		if name == symbol.Mark {
			name = d.File.At(word).Text()
		}
		h := &Help{}
		for i, s := range signatures {
			if s.Name == "config" {
				addConfigKey(s, glossary.Find(name, describe.ConfigGroups(v, c)...))
			}
			form := Form{s, s.Index(position, name)}
			if isBegun {
				form.Parameter = firstOpen(s, args, d.File.Text[word.Start:offset])
			}
			if h.Forms = append(h.Forms, form); required(s) <= positional(args) {
				h.Active = i
			}
		}
		return h
	}
	return nil
}

// argumentAt returns the position of the argument at an offset, and its name if it has one.
func argumentAt(text string, args *syntax.Arguments, offset int) (position int, name string) {
	end := args.Parens.Start
	for _, arg := range args.Args {
		if arg.Start > offset {
			break
		}
		// The parser also starts an argument where a comma is missing.
		if gap := text[end:max(end, arg.Start)]; strings.Contains(gap, ",") {
			position, name = position+1, arg.Name
		} else if arg.Name != "" {
			name = arg.Name
		}
		end = arg.End
	}
	return position, name
}

// firstOpen returns the first parameter that has no argument yet and starts with what is typed.
func firstOpen(s *describe.Signature, args *syntax.Arguments, typed string) int {
	given := map[int]bool{}
	for i, arg := range args.Args {
		if arg.Name != "" || i == 0 || given[i-1] && args.Args[i-1].Name == "" {
			given[s.Index(i, arg.Name)] = true
		}
	}
	for i, p := range s.Parameters {
		if p.Stars == 2 || p.Stars == 0 && !given[i] && strings.HasPrefix(p.Name, typed) {
			return i
		}
	}
	return -1
}

func addConfigKey(s *describe.Signature, terms []glossary.Term) {
	for _, key := range terms {
		s.Parameters = slices.Insert(s.Parameters, 0, describe.Parameter{
			Name: key.Name, Type: strings.Join(key.Values, ", "), Description: strings.ReplaceAll(key.Summary, "`", ""),
		})
	}
}

func required(s *describe.Signature) (n int) {
	for _, p := range s.Parameters {
		if p.Default == "" && p.Stars == 0 {
			n++
		}
	}
	return n
}

func positional(args *syntax.Arguments) (n int) {
	for _, arg := range args.Args {
		if arg.Name == "" {
			n++
		}
	}
	return n
}
