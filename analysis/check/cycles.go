package check

import (
	"slices"

	"dbtls/render/dbt"
	"dbtls/render/snapshot"
)

// checkCycle reports each ref of a node that leads back to it.
func (c *checker) checkCycle(n *dbt.Node) {
	r := c.view.Reader
	if !n.Parsed(r).SurelyEnabled() || isRooted(r, n) {
		return
	}
	for _, ref := range n.Parents(r) {
		way := wayUp(r, ref.Node, n)
		if way == nil || slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Code == RefCycle }) {
			continue
		}
		f := c.locate(ref.At, ref.Frame, "the ref is here")
		f.Code, f.Severity, f.Message = RefCycle, Error, "the refs go in a circle, so dbt cannot order the models: "+arrowed(append([]string{n.Label()}, way...))
		if ref.Node == n {
			f.Message = "the model refers to itself: use `this` for its own table"
		}
		c.report(f)
	}
}

type (
	rootedKey struct{}
	rooted    bool
)

// Same keeps an edit that makes no cycle from touching the nodes downstream.
func (a rooted) Same(b rooted) bool { return a == b }

// isRooted reports whether no cycle lies upstream. It parses only the node's ancestors, and each of those once.
// A node that is met again on the way gives the zero value, false.
func isRooted(r *snapshot.Reader, n *dbt.Node) bool {
	return bool(snapshot.Memo(r, &n.Memos, rootedKey{}, func(r *snapshot.Reader) rooted {
		return rooted(!n.Parsed(r).SurelyEnabled() || !slices.ContainsFunc(n.Parents(r), func(ref dbt.Ref) bool { return ref.Node != nil && !isRooted(r, ref.Node) }))
	}))
}

// wayUp returns the names on the shortest way along refs from one node to another, or nil.
func wayUp(r *snapshot.Reader, from, to *dbt.Node) []string {
	child := map[*dbt.Node]*dbt.Node{from: nil, nil: nil}
	for queue := []*dbt.Node{from}; len(queue) > 0 && from != nil; queue = queue[1:] {
		n := queue[0]
		if n == to {
			var way []string
			for ; n != nil; n = child[n] {
				way = append(way, n.Label())
			}
			slices.Reverse(way)
			return way
		}
		for _, ref := range n.Parents(r) {
			if _, met := child[ref.Node]; !met && n.Parsed(r).SurelyEnabled() {
				child[ref.Node], queue = n, append(queue, ref.Node)
			}
		}
	}
	return nil
}
