package eval

import (
	"fmt"
	"math"
	"slices"

	"dbtls/render/value"
)

// loop is a running for statement, and the value of the name loop. It reads its items no earlier
// than Jinja does, since the body can change a list or what the loop's condition tests.
type loop struct {
	code  *loopCode
	a     *activation
	depth int

	// The items come from next if it is set, and otherwise from list, starting at position.
	next     value.Next
	list     *value.List
	position int
	// fixed is the list for what is no list itself, and filtered tells that it has passed the condition.
	fixed    value.List
	filtered bool
	// testing tells that the condition is being evaluated.
	testing bool
	// watched is a dict or set that must keep the size it had.
	watched value.Sized
	// view gives the items, if list holds only the keys of its dict.
	view *value.View

	// index counts from 0, and length is -1 until it is asked for.
	index, length int
	// after is the next item if it has been looked at.
	before, current, after value.Value
	lastChanged            *value.Tuple
}

func (l *loop) open(iterable value.Value) (err error) {
	t, code := l.a.t, l.code
	t.site = code.iterAt
	l.list = &l.fixed
	switch v := iterable.(type) {
	case *value.List:
		l.list = v
	case *value.Generator:
		l.next = v.Next
	case *value.Undefined:
		t.noteUndefined(code.iterAt, v)
	case *value.Unknown:
		t.noteGuess(code.iterAt, v, code.node)
		l.fixed.Items, err = value.Elements(t, v)
	case *value.View:
		l.watched, l.view, l.fixed.Items = v, v, v.Dict().Keys()
		err = value.Work(t, v.Len())
	case *value.Dict, *value.Set:
		l.watched, _ = v.(value.Sized)
		l.fixed.Items, err = value.Elements(t, v)
	default:
		l.fixed.Items, err = value.Elements(t, v)
	}
	if t.config.EmptyLoop != nil && t.config.EmptyLoop(code.node) {
		l.next, l.watched, l.list = nil, nil, &value.List{}
	}
	return err
}

// knownLength is the number of iterations, or -1 if telling it would run template code.
func (l *loop) knownLength() int {
	if l.next != nil || l.code.keep != nil && !l.filtered {
		return -1
	}
	return len(l.list.Items)
}

// advance moves to the next item and returns it, or nil at the end.
func (l *loop) advance() (value.Value, error) {
	item, err := l.peek()
	if item != nil {
		l.index++
		l.before, l.current, l.after = l.current, item, nil
	}
	return item, err
}

func (l *loop) peek() (item value.Value, err error) {
	if l.after == nil {
		l.after, err = l.pull()
	}
	return l.after, err
}

// pull reads the next item that passes the loop's condition.
func (l *loop) pull() (item value.Value, err error) {
	t := l.a.t
	if l.testing {
		return nil, t.failf(t.site, CodeRender, "", "the condition of a loop cannot look ahead in that loop")
	}
	for item == nil && err == nil {
		switch {
		case l.watched != nil && l.watched.Len() != len(l.fixed.Items):
			return nil, t.failf(l.code.iterAt, CodeRender, "", "the %s changed size during the loop: loop over a copy, with | list", l.watched.Type())
		case l.next != nil:
			t.site = l.code.iterAt
			if item, err = l.next(t); item == nil || err != nil {
				return t.placed(l.code.iterAt, nil, err)
			}
		case l.position < len(l.list.Items):
			item = l.list.Items[l.position]
			if l.position++; l.view != nil {
				if item = l.view.Entry(item); item == nil {
					return nil, t.failf(l.code.iterAt, CodeRender, "", "the dict's keys changed during the loop: loop over a copy, with | list")
				}
			}
		default:
			// A list that has run out stays so, whatever is appended to it later.
			l.position, l.watched = math.MaxInt, nil
			return nil, nil
		}
		if l.code.keep != nil && !l.filtered {
			l.testing = true
			item, err = l.code.keep(l.a, item)
			l.testing = false
		}
	}
	return item, err
}

// size is loop.length. Items that are computed one by one are all read to tell it.
func (l *loop) size() (int, error) {
	if l.length < 0 {
		l.length = l.knownLength()
	}
	if l.length >= 0 {
		return l.length, nil
	}
	var rest []value.Value
	for {
		item, err := l.pull()
		if err != nil {
			return 0, err
		}
		if item == nil {
			break
		}
		rest = append(rest, item)
	}
	l.next, l.view, l.list, l.position, l.filtered = nil, nil, value.NewList(rest...), 0, true
	if l.length = l.index + 1 + len(rest); l.after != nil {
		l.length++
	}
	return l.length, nil
}

// Type implements value.Value.
func (*loop) Type() string { return "LoopContext" }

// Len implements value.Sized.
func (l *loop) Len() int {
	n, _ := l.size() // a budget that runs out here stops the thread at its next step
	return n
}

// Elements implements value.Iterable. As in Jinja, it uses up the loop.
func (l *loop) Elements(value.Thread) (items []value.Value, err error) {
	for {
		item, err := l.advance()
		if item == nil {
			return items, err
		}
		items = append(items, value.NewTuple(item, l))
	}
}

// Str implements value.Printable.
func (l *loop) Str() string { return l.Repr() }

// Repr implements value.Printable.
func (l *loop) Repr() string { return fmt.Sprintf("<LoopContext %d/%d>", l.index+1, l.Len()) }

// Attr implements value.HasAttrs.
func (l *loop) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "index":
		return value.Int(l.index + 1), nil
	case "index0":
		return value.Int(l.index), nil
	case "first":
		return value.Bool(l.index == 0), nil
	case "last":
		after, err := l.peek()
		return value.Bool(after == nil), err
	case "length", "revindex", "revindex0":
		n, err := l.size()
		if name != "length" {
			n -= l.index
		}
		if name == "revindex0" {
			n--
		}
		return value.Int(n), err
	case "depth":
		return value.Int(l.depth + 1), nil
	case "depth0":
		return value.Int(l.depth), nil
	case "previtem":
		return orUndefined(l.before, "there is no previous item"), nil
	case "nextitem":
		after, err := l.peek()
		return orUndefined(after, "there is no next item"), err
	case "cycle":
		return &value.Func{Name: name, Fn: l.cycle, SeesUnknowns: true}, nil
	case "changed":
		return &value.Func{Name: name, Fn: l.changed}, nil
	}
	return nil, nil
}

func orUndefined(v value.Value, hint string) value.Value {
	if v == nil {
		return &value.Undefined{Hint: hint}
	}
	return v
}

func (l *loop) cycle(_ value.Thread, args value.Args) (value.Value, error) {
	if len(args.Positional) == 0 || len(args.Named) > 0 {
		return nil, value.Errorf("TypeError", "loop.cycle() takes one or more items, without names")
	}
	return args.Positional[l.index%len(args.Positional)], nil
}

func (l *loop) changed(t value.Thread, args value.Args) (value.Value, error) {
	if len(args.Named) > 0 {
		return nil, value.Errorf("TypeError", "loop.changed() takes no keyword arguments")
	}
	last := l.lastChanged
	l.lastChanged = value.NewTuple(slices.Clone(args.Positional)...)
	if last == nil {
		return value.Bool(true), nil
	}
	return value.Compare(t, value.OpNe, last, l.lastChanged)
}

// Call implements value.Callable: it runs a recursive loop over other items.
func (l *loop) Call(_ value.Thread, args value.Args) (value.Value, error) {
	t, code, outer := l.a.t, l.code, l.a.outer
	var iterable value.Value
	if err := value.Unpack("loop", args, "iterable", &iterable); err != nil {
		return nil, err
	}
	if code.recursive == nil {
		return nil, value.Errorf("TypeError", "loop() can be called only in a loop that is marked recursive")
	}
	// An unknown has unknown children for ever, so the guess stops at the second level.
	if u, ok := iterable.(*value.Unknown); ok && l.depth > 0 {
		return u.Opaque(t), nil
	}
	body := func(a *activation) error { return code.run(a, iterable, l.depth+1) }
	if err := t.step(code.recursive.slots / 8); err != nil {
		return nil, err
	}
	return t.invoke("loop", body, t.activate(code.recursive, outer, outer.env), code.escapes(outer))
}
