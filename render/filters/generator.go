package filters

import (
	"cmp"
	"slices"

	"dbtls/render/value"
)

// generate returns a generator that does nothing, and so raises nothing, before its first item is asked for.
func generate(start func(t value.Thread) (value.Next, error)) (value.Value, error) {
	var next value.Next
	return value.NewGenerator("generator", func(t value.Thread) (_ value.Value, err error) {
		if next == nil {
			if next, err = start(t); next == nil || err != nil {
				return nil, err
			}
		}
		return next(t)
	}), nil
}

// step turns an item into the next of a generator, or into nil to leave it out.
type step func(t value.Thread, item value.Value) (value.Value, error)

// through passes the items of a value through a step.
func through(t value.Thread, in value.Value, change step) (value.Next, error) {
	next, err := value.Iterate(t, in)
	return func(t value.Thread) (value.Value, error) {
		for {
			item, err := next(t)
			if item == nil || err != nil {
				return nil, err
			}
			if item, err = change(t, item); item != nil || err != nil {
				return item, err
			}
			if err := t.Spend(1, 0); err != nil {
				return nil, err
			}
		}
	}, err
}

// kept copies arguments that outlive their call, since the caller may reuse the slices.
func kept(args value.Args) value.Args {
	return value.Args{Positional: slices.Clone(args.Positional), Named: slices.Clone(args.Named)}
}

// applying returns the step of the filter or test that the first argument names.
func applying(t value.Thread, what string, find func(value.Thread, string) Filter, args value.Args) step {
	name := args.Positional[0]
	text, _ := value.AsString(name)
	apply := find(t, text.Text)
	args.Positional = args.Positional[1:]
	return func(t value.Thread, item value.Value) (value.Value, error) {
		if u, ok := name.(*value.Unknown); ok {
			return u.Opaque(t), nil
		}
		if apply == nil {
			return nil, value.Errorf("TemplateRuntimeError", "there is no %s named %s", what, value.Abbreviate(name, 80))
		}
		return apply(t, item, args)
	}
}

func mapItems(_ value.Thread, in value.Value, args value.Args) (value.Value, error) {
	args = kept(args)
	return generate(func(t value.Thread) (value.Next, error) {
		switch {
		case !value.Truth(in):
			return nil, nil
		case len(args.Positional) > 0:
			return through(t, in, applying(t, "filter", findFilter, args))
		}
		var attribute, fallback value.Value
		if err := value.Unpack("map", args, "attribute", &attribute, "default??", &fallback); err != nil {
			return nil, err
		}
		key := newGetter(attribute, true)
		key.fallback = fallback
		return through(t, in, key.get)
	})
}

func findTest(_ value.Thread, name string) Filter { return LookupTest(name) }

// selection makes select, reject and their kin. An item whose verdict is unknown is kept.
func selection(want, byAttribute bool) Filter {
	return func(_ value.Thread, in value.Value, args value.Args) (value.Value, error) {
		args = kept(args)
		return generate(func(t value.Thread) (value.Next, error) {
			if !value.Truth(in) {
				return nil, nil
			}
			key := getter{keepsCase: true}
			if byAttribute {
				if len(args.Positional) == 0 {
					return nil, argumentErrorf("the name of an attribute is missing")
				}
				key, args.Positional = newGetter(args.Positional[0], true), args.Positional[1:]
			}
			var test step
			if len(args.Positional) > 0 {
				test = applying(t, "test", findTest, args)
			}
			return through(t, in, func(t value.Thread, item value.Value) (value.Value, error) {
				verdict, err := key.get(t, item)
				if err == nil && test != nil {
					verdict, err = test(t, verdict)
				}
				if err != nil || !value.IsUnknown(verdict) && value.Truth(verdict) != want {
					return nil, err
				}
				value.Guess(t, value.FirstUnknown(verdict))
				return item, nil
			})
		})
	}
}

func unique(_ value.Thread, in value.Value, args value.Args) (value.Value, error) {
	key, err := keyArguments("unique", args)
	if err != nil {
		return nil, err
	}
	return generate(func(t value.Thread) (value.Next, error) {
		var seen value.Dict
		return through(t, in, func(t value.Thread, item value.Value) (value.Value, error) {
			k, err := key.get(t, item)
			before := seen.Len()
			if err == nil {
				err = seen.Put(t, k, value.None)
			}
			if err != nil || seen.Len() == before {
				return nil, err
			}
			return item, nil
		})
	})
}

func items(_ value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	return generate(func(t value.Thread) (value.Next, error) {
		if value.IsUndefined(in) {
			return nil, nil
		}
		mapping, ok := in.(value.Mapping)
		if !ok {
			return nil, wrongInput("items", "a dict", in)
		}
		return through(t, value.NewList(mapping.Keys()...), func(t value.Thread, key value.Value) (value.Value, error) {
			v, err := mapping.Item(t, key)
			return value.NewTuple(key, cmp.Or(v, value.None)), err
		})
	})
}

func batch(_ value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var count, fill value.Value
	if err := value.Unpack("batch", args, "linecount", &count, "fill_with??", &fill); err != nil {
		return nil, err
	}
	return generate(func(t value.Thread) (value.Next, error) {
		next, err := value.Iterate(t, in)
		var row []value.Value
		return func(t value.Thread) (value.Value, error) {
			for {
				item, err := next(t)
				if err = cmp.Or(err, value.Reserve(t, 1, itemSize)); err != nil || item == nil && row == nil {
					return nil, err
				}
				full := value.NewList(row...)
				if item == nil {
					row = nil
					return filled(t, full, count, fill)
				}
				if value.Equal(value.Int(len(row)), count) {
					row = []value.Value{item}
					return full, nil
				}
				row = append(row, item)
			}
		}, err
	})
}

// filled lengthens a batch's last row, unless the filling is nil.
func filled(t value.Thread, row *value.List, count, fill value.Value) (value.Value, error) {
	if fill == nil {
		return row, nil
	}
	short, err := value.Compare(t, value.OpLt, value.Int(len(row.Items)), count)
	if err != nil || !value.Truth(short) {
		return row, err
	}
	n, ok := value.AsInt(count)
	if !ok {
		return nil, value.Errorf("TypeError", "batch() argument 'linecount' must be int, not %s", count.Type())
	}
	if err := value.Reserve(t, n, itemSize); err != nil {
		return nil, err
	}
	for len(row.Items) < n {
		row.Items = append(row.Items, fill)
	}
	return row, nil
}

func slice(_ value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var count, fill value.Value
	if err := value.Unpack("slice", args, "slices", &count, "fill_with??", &fill); err != nil {
		return nil, err
	}
	return generate(func(t value.Thread) (value.Next, error) {
		rest, err := value.Elements(t, in)
		if rest, err = copyOf(t, rest, err); err != nil {
			return nil, err
		}
		n, _ := value.AsInt(count)
		if n == 0 {
			return nil, argumentErrorf("the number of slices must be an integer other than 0")
		}
		size, longer, made := len(rest)/n, len(rest)%n, 0
		return func(t value.Thread) (value.Value, error) {
			if made++; made > n {
				return nil, nil
			}
			end := size
			if made <= longer {
				end++
			}
			part := rest[:end:end]
			if rest = rest[end:]; fill != nil && made > longer {
				part = append(part, fill)
			}
			return value.NewList(part...), value.Reserve(t, 3, itemSize)
		}, nil
	})
}
