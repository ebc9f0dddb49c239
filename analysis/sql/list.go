package sql

// list reads items with commas between them until ends holds, and reports the commas that dangle.
// After an item that neither follows, it asks isItem whether a comma is missing there; the answer
// counts only if the rest of the list is then read without passing anything over.
// It returns false if the list holds nothing at all.
func (p *parser) list(place Place, ends func() bool, item func(), isItem func() bool) bool {
	start := p.i
	var missing []int
	for !ends() {
		if p.kind() == Comma {
			p.comma(place, start, ends)
			continue
		}
		from := p.i
		item()
		switch {
		case p.kind() == Comma || ends():
		case p.i > from && p.kind() == Opaque:
			p.lost++
			missing = nil
		case p.i > from && isItem != nil && isItem():
			missing = append(missing, p.i)
		default:
			p.passOver(func() bool { return p.kind() == Comma || ends() })
			missing = nil
		}
	}
	for _, i := range missing {
		p.lost++
		p.reportMissing(MissingComma, place, ",", i)
	}
	return p.i > start
}

// comma steps over a comma of the list that starts at an index.
func (p *parser) comma(place Place, start int, ends func() bool) {
	at := p.i
	p.i++
	switch {
	case place == InArray && p.has(sparseArrays) && !ends():
	case at == start:
		p.report(DanglingComma, Leading, place, at, p.i)
	case p.at(at-1).Kind == Comma:
		p.report(DanglingComma, Doubled, place, at, p.i)
	case ends():
		p.report(DanglingComma, Trailing, place, at, p.i).Verdict = p.Dialect.TrailingComma(place)
	}
}

func (p *parser) atItem() bool { return p.startsItem(p.i) }

// operands reads a bracket of expressions, and reports whether it holds any.
func (p *parser) operands(place Place) bool {
	return p.list(place, p.done, func() { p.expression(place) }, p.atItem)
}

// unreadList reads a list for its commas alone, and reports whether it holds anything.
func (p *parser) unreadList(place Place, ends func() bool) bool {
	return p.list(place, ends, func() {}, nil)
}

// nameList reads a bracket of names, each of which a type may follow.
func (p *parser) nameList(place Place) (names []Name) {
	open := p.i
	p.inside(func() {
		found := p.list(place, p.done, func() {
			if !p.isName(p.i) {
				return
			}
			parts := p.dotted()
			if names = append(names, parts[len(parts)-1]); len(parts) > 1 || parts[0].Opaque {
				p.lost++
			}
			for (place == InColumns || place == InTable) && !p.done() && p.kind() != Comma {
				p.skip()
			}
		}, p.atItem)
		if !found {
			p.reportEmpty(place, open-1, open)
		}
	})
	return names
}

// keys reads the list of a GROUP BY, ORDER BY or PARTITION BY, whose keywords are at the cursor.
func (p *parser) keys(place Place, ends func() bool, key func()) {
	from := p.i
	p.i += 2
	found := p.list(place, ends, func() {
		if p.is(kwAll) || p.is(kwDistinct) {
			if p.i++; !p.startsOperand(p.i) {
				p.direction()
				return
			}
		}
		if p.spells(p.i, "grouping") && p.spells(p.i+1, "sets") {
			p.i += 2
		}
		key()
		p.direction()
	}, p.atItem)
	if !found {
		p.reportEmpty(place, from, from+2)
	}
}

func (p *parser) direction() {
	for p.is(kwDirection) {
		if p.i++; p.spells(p.i-1, "nulls") {
			p.acceptWord("first", "last")
		}
	}
}
