package complete

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/analysis/spelling"
)

// maxItems bounds a list, so that its cost does not grow with the project.
const maxItems = 200

// rank orders items: by how well they match, then by how near they are, then by name or as they were offered.
type rank struct {
	match, distance, order int
	name                   string
}

func (r rank) compare(o rank) int {
	if order := cmp.Or(r.match-o.match, r.distance-o.distance, r.order-o.order); order != 0 {
		return order
	}
	return strings.Compare(r.name, o.name)
}

// The distances of the things that compete in an expression. Models have their own, by folder.
const (
	expected = iota * 100
	local
	common
	own
	builtin
	foreign
	obscure
)

// ranking keeps the best items.
type ranking struct {
	items []*Item
	// worst is the rank that an item must beat, once some have been dropped.
	worst *rank
	// offered counts the items whose order matters.
	offered int
	// withheld tells that some items wait until a letter is typed.
	withheld bool
}

// offer adds the item for a name if that matches and ranks high enough. Only then is it made.
func (c *completion) offer(name string, distance int, item func() Item) {
	c.offerRanked(rank{distance: distance, name: name}, item)
}

// offerNext is offer for items that keep their order, as parameters do.
func (c *completion) offerNext(name string, distance int, item func() Item) {
	c.offered++
	c.offerRanked(rank{distance: distance, order: c.offered, name: name}, item)
}

func (c *completion) offerRanked(r rank, build func() Item) {
	var matches bool
	if r.match, matches = spelling.Match(r.name, c.typed); !matches || c.worst != nil && r.compare(*c.worst) >= 0 {
		return
	}
	if r.distance == obscure && r.match > spelling.AtWord {
		return
	}
	item := build()
	item.Label = cmp.Or(item.Label, r.name)
	item.rank, item.Text, item.Filter = r, cmp.Or(item.Text, item.Label), cmp.Or(item.Filter, r.name)
	if item.Span.End == 0 {
		item.Span = c.span
	}
	if c.items = append(c.items, &item); len(c.items) == 2*maxItems {
		c.trim()
	}
}

// trim puts the items in order, and keeps the best of each label up to the limit.
func (r *ranking) trim() {
	slices.SortStableFunc(r.items, func(a, b *Item) int { return a.rank.compare(b.rank) })
	kept, seen := r.items[:0], make(map[string]bool, min(len(r.items), maxItems))
	for _, item := range r.items {
		switch {
		case seen[item.Label]:
		case len(kept) == maxItems:
			r.items, r.worst = kept, &kept[maxItems-1].rank
			return
		default:
			kept, seen[item.Label] = append(kept, item), true
		}
	}
	r.items = kept
}

func (r *ranking) list() List {
	r.trim()
	items := make([]Item, len(r.items))
	for i, item := range r.items {
		items[i] = *item
	}
	return List{Items: items, Incomplete: r.worst != nil || r.withheld}
}
