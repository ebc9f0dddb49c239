package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dbtls/render/eval"
	"dbtls/render/pyyaml"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Items returns a different label for each item that the template is rendered for. It is nil if there is no list.
func (s *Setup) Items(r *snapshot.Reader) []string {
	var labels []string
	seen := map[string]bool{}
	for i, item := range s.items.node.List() {
		label := s.labelOf(r, i, item)
		if label == "" || seen[label] {
			label = strings.TrimSpace(fmt.Sprintf("%s (item %d)", label, i+1))
		}
		labels, seen[label] = append(labels, label), true
	}
	return labels
}

// labelOf is what the `label` expression gives, or else the item's name, or else its first text.
func (s *Setup) labelOf(r *snapshot.Reader, i int, item *pyyaml.Node) string {
	if s.label != nil {
		if names, problem := s.context(r, i); problem == nil {
			if v, problem := s.evaluate(r, s.label, names); problem == nil {
				return value.Str(v)
			}
		}
	}
	if name := cmp.Or(item.Text(), item.Get("name").Text()); name != "" {
		return name
	}
	for _, pair := range item.Entries() {
		if text, ok := pair.Value.Value.(value.String); ok {
			return text.Text
		}
	}
	return ""
}

// context returns fresh values for one item.
func (s *Setup) context(r *snapshot.Reader, item int) (eval.Names, *source.Problem) {
	names := eval.Names{}
	for _, d := range s.values {
		for _, pair := range d.node.Entries() {
			names[pair.Key.Text()] = pair.Value.ToValue()
		}
	}
	if items := s.items.node.List(); item < len(items) {
		names[s.itemName] = items[item].ToValue()
	}
	for _, pair := range s.computed {
		v, problem := s.evaluate(r, pair.Value, names)
		if problem != nil {
			return nil, problem
		}
		if !assign(names, strings.Split(pair.Key.Text(), "."), v) {
			return nil, &source.Problem{At: s.inputs.Settings.At(pair.Key.Span), Code: problemCode,
				Message: pair.Key.Text() + " cannot be set, because what stands before a dot is not a mapping"}
		}
	}
	return names, nil
}

func (s *Setup) evaluate(r *snapshot.Reader, node *pyyaml.Node, names eval.Names) (value.Value, *source.Problem) {
	text, isText := node.Value.(value.String)
	if !isText {
		return node.ToValue(), nil
	}
	template, expr := syntax.ParseExpr(source.NewFile(s.inputs.Settings.Path, text.Text))
	var problem source.Problem
	if len(template.Errors) > 0 {
		problem = template.Errors[0]
	} else {
		t := eval.NewThread(r.Context(), eval.Config{Missing: s.missing})
		v, err := t.Eval(template, expr, names)
		if generator, ok := v.(*value.Generator); ok && err == nil {
			// The value may be used many times.
			var items []value.Value
			items, err = generator.Elements(t)
			v = value.NewList(items...)
		}
		if u := value.FindUnknown(v); err == nil && u != nil {
			return value.NewUnknown(nil, "<"+text.Text+">", u.Reason), nil
		} else if err == nil {
			return v, nil
		}
		problem = result.AsError(err).Problem
	}
	problem.At = s.inputs.Settings.At(node.Inner)
	return nil, &problem
}

// assign sets a name, or a key below it, and makes the mappings on the way.
func assign(names eval.Names, path []string, v value.Value) bool {
	if len(path) == 1 {
		names[path[0]] = v
		return true
	}
	if names[path[0]] == nil {
		names[path[0]] = value.NewDict()
	}
	owner, ok := names[path[0]].(*value.Dict)
	for _, key := range path[1 : len(path)-1] {
		if ok && owner.GetStr(key) == nil {
			owner.SetStr(key, value.NewDict())
		}
		owner, ok = owner.GetStr(key).(*value.Dict)
	}
	if ok && !value.IsUndefined(v) {
		owner.SetStr(path[len(path)-1], v)
	}
	return ok
}

// Key is a name that the context gives, or a key of a mapping below one.
type Key struct {
	Name string
	// At is the key in its file, and Value what stands beside it: for a computed key, the expression.
	At    source.Location
	Value *pyyaml.Node
}

// Keys returns the keys below a path of names, such as {"params"}, or the names themselves for an empty path.
// A key is there once for each item that has it. A list on the way stands for its items.
func (s *Setup) Keys(path ...string) []Key {
	var keys []Key
	var collect func(d datum, path []string)
	collect = func(d datum, path []string) {
		for _, item := range d.node.List() {
			collect(datum{d.file, item}, path)
		}
		if len(path) > 0 {
			if inner := d.node.Get(path[0]); inner != nil {
				collect(datum{d.file, inner}, path[1:])
			}
			return
		}
		for _, pair := range d.node.Entries() {
			keys = append(keys, Key{pair.Key.Text(), d.file.At(pair.Key.Inner), pair.Value})
		}
	}
	for _, d := range s.values {
		collect(d, path)
	}
	if items := s.items.node.List(); len(items) > 0 && len(path) == 0 {
		keys = append(keys, Key{s.itemName, s.items.file.At(source.Span{Start: items[0].Span.Start, End: items[0].Span.Start}), items[0]})
	} else if len(items) > 0 && path[0] == s.itemName {
		collect(s.items, path[1:])
	}
	for _, pair := range s.computed {
		if target := strings.Split(pair.Key.Text(), "."); len(target) > len(path) && slices.Equal(target[:len(path)], path) {
			if name := target[len(path)]; len(target) == len(path)+1 || !slices.ContainsFunc(keys, func(k Key) bool { return k.Name == name }) {
				keys = append(keys, Key{name, s.inputs.Settings.At(pair.Key.Inner), pair.Value})
			}
		}
	}
	return keys
}
