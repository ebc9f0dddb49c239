// Package pyyaml reads and writes YAML as dbt does through PyYAML's safe loader and dumper:
// YAML 1.1 scalars, merge keys, and the last of two equal keys wins. What it reads keeps its byte spans.
package pyyaml

import (
	"dbtls/render/source"
	"dbtls/render/value"
)

// Node is one value of a YAML document. Its methods accept a nil Node, and answer as for a missing value.
//
// An alias is a copy of its anchor's node with the Span of the alias. Its Inner and its children,
// like the pairs that a merge key brings, stay where the anchor wrote them.
type Node struct {
	Kind Kind
	// Span is the whole node, with its anchor, tag and quotes.
	Span source.Span
	// Inner is a scalar's text without its anchor, tag, quotes or block header.
	Inner source.Span
	// Value is the value of a scalar.
	Value value.Value
	*Children
}

// Children is what a sequence or a mapping holds. It is apart from Node because most nodes are scalars.
type Children struct {
	// Items are the elements of a sequence.
	Items []*Node
	// Pairs are the entries of a mapping. No two have equal keys, and every key is a scalar.
	Pairs []Pair
}

// NoChildren is the Children of every scalar.
var NoChildren = &Children{}

// Kind tells the three shapes of a Node apart.
type Kind uint8

// The kinds of node.
const (
	Scalar Kind = iota
	Sequence
	Mapping
)

// Pair is an entry of a mapping.
type Pair struct{ Key, Value *Node }

// Get returns the value of a mapping's key, or nil.
func (n *Node) Get(key string) *Node { return n.pair(key).Value }

// Key returns the node of a mapping's key itself, or nil.
func (n *Node) Key(key string) *Node { return n.pair(key).Key }

func (n *Node) pair(key string) Pair {
	for _, p := range n.Entries() {
		if s, ok := p.Key.Value.(value.String); ok && s.Text == key {
			return p
		}
	}
	return Pair{}
}

// List returns the elements of a sequence, and nil for anything else.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Entries returns the pairs of a mapping, and nil for anything else.
func (n *Node) Entries() []Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

// IsNull reports whether the node is missing or null.
func (n *Node) IsNull() bool { return n == nil || n.Value == value.None }

// Text is Python's str() of a scalar, and empty for null and anything that is not a scalar.
func (n *Node) Text() string {
	if n.IsNull() || n.Kind != Scalar {
		return ""
	}
	return value.Str(n.Value)
}

// ToValue returns the node as Python's values, in new containers that the caller may change.
// A nil Node is None.
func (n *Node) ToValue() value.Value {
	switch {
	case n == nil:
		return value.None
	case n.Kind == Sequence:
		items := make([]value.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.ToValue()
		}
		return &value.List{Items: items}
	case n.Kind == Mapping:
		dict := value.NewDict()
		for _, p := range n.Pairs {
			_ = dict.Set(p.Key.Value, p.Value.ToValue()) // scalars are hashable
		}
		return dict
	}
	return n.Value
}

// PathAt returns the nodes that a cursor at the offset touches, from n inwards.
// The last is a mapping's key when the cursor is on that key.
func (n *Node) PathAt(offset int) []*Node {
	if n == nil || !n.Span.Touches(offset) {
		return nil
	}
	var path []*Node
	for ; n != nil; n = n.childAt(offset) {
		path = append(path, n)
	}
	return path
}

func (n *Node) childAt(offset int) *Node {
	for _, item := range n.Items {
		if item.Span.Touches(offset) {
			return item
		}
	}
	for _, p := range n.Pairs {
		if p.Key.Span.Touches(offset) {
			return p.Key
		}
		if p.Value.Span.Touches(offset) {
			return p.Value
		}
	}
	return nil
}
