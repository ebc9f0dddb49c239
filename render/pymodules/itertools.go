package pymodules

import (
	"math"

	"dbtls/render/value"
)

// Itertools returns modules.itertools, with the functions that dbt passes on. Their results are lazy and run once.
func Itertools() value.Value {
	functions := map[string]body{"tee": tee}
	for name, start := range map[string]func(value.Thread, value.Args) (value.Next, error){
		"count": count, "cycle": cycle, "repeat": repeat, "accumulate": accumulate, "chain": chain, "compress": compress,
		"islice": islice, "starmap": starmap, "zip_longest": zipLongest, "product": product, "permutations": permutations,
		"combinations": combinations(1), "combinations_with_replacement": combinations(0),
	} {
		functions[name] = func(t value.Thread, args value.Args) (value.Value, error) {
			next, err := start(t, args)
			return orError(value.NewGenerator(name, charged(next)), err)
		}
	}
	return module(functions, map[string]value.Value{})
}

// charged makes each item cost a step, so that a render's budget ends an endless iteration.
func charged(next value.Next) value.Next {
	return func(t value.Thread) (value.Value, error) {
		if t != nil {
			if err := t.Spend(1, 16); err != nil {
				return nil, err
			}
		}
		return next(t)
	}
}

// iterable is an argument that a function runs over.
type iterable struct {
	arg  value.Value
	next value.Next
}

// open starts the iterations, unless reading the arguments has failed.
func open(t value.Thread, err error, all ...*iterable) error {
	for _, it := range all {
		if err == nil {
			it.next, err = value.Iterate(t, it.arg)
		}
	}
	return err
}

func count(_ value.Thread, args value.Args) (value.Next, error) {
	var n, step value.Value = value.Int(0), value.Int(1)
	err := value.Unpack("count", args, "start?", &n, "step?", &step)
	return func(t value.Thread) (current value.Value, err error) {
		current = n
		n, err = value.Binary(t, value.OpAdd, n, step)
		return current, err
	}, err
}

func cycle(t value.Thread, args value.Args) (value.Next, error) {
	var in iterable
	err := open(t, value.Unpack("cycle", args, "iterable", &in.arg), &in)
	b, at := &buffer{next: in.next}, 0
	return func(t value.Thread) (value.Value, error) {
		v, err := b.item(t, at)
		if at++; v == nil && err == nil {
			at = 1
			return b.item(t, 0)
		}
		return v, err
	}, err
}

// buffer keeps what an iteration gave, so that it can be read again.
type buffer struct {
	next  value.Next
	items []value.Value
}

// item takes an index at most one past those read so far.
func (b *buffer) item(t value.Thread, i int) (value.Value, error) {
	if i == len(b.items) {
		v, err := b.next(t)
		if v == nil || err != nil {
			return nil, err
		}
		b.items = append(b.items, v)
	}
	return b.items[i], nil
}

func tee(t value.Thread, args value.Args) (value.Value, error) {
	var in iterable
	n := 2
	if err := open(t, value.Unpack("tee", args, "iterable", &in.arg, "n?", &n), &in); err != nil {
		return nil, err
	}
	if err := checkLength(t, "n", n); err != nil {
		return nil, err
	}
	b, copies := &buffer{next: in.next}, make([]value.Value, n)
	for i := range copies {
		at := -1
		copies[i] = value.NewGenerator("_tee", charged(func(t value.Thread) (value.Value, error) {
			at++
			return b.item(t, at)
		}))
	}
	return value.NewTuple(copies...), nil
}

func checkLength(t value.Thread, name string, n int) error {
	if n < 0 {
		return valueError("%s must not be negative", name)
	}
	return value.Reserve(t, n, 64)
}

func repeat(_ value.Thread, args value.Args) (value.Next, error) {
	var item value.Value
	times := math.MaxInt
	err := value.Unpack("repeat", args, "object", &item, "times?", &times)
	return func(value.Thread) (value.Value, error) {
		if times <= 0 {
			return nil, nil
		}
		times--
		return item, nil
	}, err
}

func accumulate(t value.Thread, args value.Args) (value.Next, error) {
	var in iterable
	var fn, initial, total value.Value
	err := open(t, value.Unpack("accumulate", args, "iterable", &in.arg, "func??", &fn, "initial??", &initial), &in)
	return func(t value.Thread) (value.Value, error) {
		if total == nil && initial != nil {
			total = initial
			return total, nil
		}
		v, err := in.next(t)
		switch {
		case v == nil || err != nil:
			return nil, err
		case total == nil:
			total = v
		case fn == nil:
			total, err = value.Binary(t, value.OpAdd, total, v)
		default:
			total, err = t.Call(fn, value.Args{Positional: []value.Value{total, v}})
		}
		return total, err
	}, err
}

func openAll(t value.Thread, args []value.Value, err error) ([]*iterable, error) {
	all := make([]*iterable, len(args))
	for i, arg := range args {
		all[i] = &iterable{arg: arg}
	}
	return all, open(t, err, all...)
}

func chain(t value.Thread, args value.Args) (value.Next, error) {
	all, err := openAll(t, args.Positional, value.Unpack("chain", value.Args{Named: args.Named}))
	return func(t value.Thread) (value.Value, error) {
		for ; len(all) > 0; all = all[1:] {
			if v, err := all[0].next(t); v != nil || err != nil {
				return v, err
			}
		}
		return nil, nil
	}, err
}

func compress(t value.Thread, args value.Args) (value.Next, error) {
	var data, selectors iterable
	err := open(t, value.Unpack("compress", args, "data", &data.arg, "selectors", &selectors.arg), &data, &selectors)
	return func(t value.Thread) (value.Value, error) {
		for {
			v, err := charged(data.next)(t)
			if v == nil || err != nil {
				return nil, err
			}
			keep, err := selectors.next(t)
			if keep == nil || err != nil {
				return nil, err
			}
			if value.Truth(keep) {
				return v, nil
			}
		}
	}, err
}

func islice(t value.Thread, args value.Args) (value.Next, error) {
	var in iterable
	wanted, stop, step, at := 0, math.MaxInt, 1, 0
	params := []any{"iterable", &in.arg, "start??", &wanted, "stop??", &stop, "step??", &step}
	if len(args.Positional) <= 2 {
		params = []any{"iterable", &in.arg, "stop??", &stop}
	}
	err := open(t, value.Unpack("islice", args, params...), &in)
	if err == nil && (wanted < 0 || stop < 0 || step < 1) {
		err = valueError("islice() needs a start and a stop that are not negative, and a positive step")
	}
	return func(t value.Thread) (value.Value, error) {
		for at < stop {
			v, err := charged(in.next)(t)
			if at++; v == nil || err != nil || at-1 == wanted {
				wanted += step
				return v, err
			}
		}
		return nil, nil
	}, err
}

func starmap(t value.Thread, args value.Args) (value.Next, error) {
	var in iterable
	var fn value.Value
	err := open(t, value.Unpack("starmap", args, "function", &fn, "iterable", &in.arg), &in)
	return func(t value.Thread) (value.Value, error) {
		v, err := in.next(t)
		if v == nil || err != nil {
			return nil, err
		}
		items, err := value.Elements(t, v)
		if err != nil {
			return nil, err
		}
		return t.Call(fn, value.Args{Positional: items})
	}, err
}

func zipLongest(t value.Thread, args value.Args) (value.Next, error) {
	fill := value.None
	all, err := openAll(t, args.Positional, value.Unpack("zip_longest", value.Args{Named: args.Named}, "fillvalue?", &fill))
	return func(t value.Thread) (value.Value, error) {
		row, ended := make([]value.Value, len(all)), 0
		for i, in := range all {
			v, err := charged(in.next)(t)
			if err != nil {
				return nil, err
			}
			if row[i] = v; v == nil {
				row[i] = fill
				ended++
			}
		}
		if ended == len(all) {
			return nil, nil
		}
		return value.NewTuple(row...), nil
	}, err
}
