package value

import "cmp"

func init() {
	view := func(kind viewKind) method {
		return method{func(_ Thread, _ string, recv Value, _ Args) (Value, error) {
			return &View{recv.(*Dict), kind}, nil
		}, takesNothing}
	}
	dictMethods = map[string]method{
		"clear":      {dictClear, takesNothing},
		"copy":       {dictCopy, takesNothing},
		"fromkeys":   {dictFromKeys, seesUnknowns},
		"get":        {dictGet, seesUnknowns},
		"items":      view(itemsView),
		"keys":       view(keysView),
		"pop":        {dictGet, seesUnknowns | mutates},
		"popitem":    {dictPopItem, takesNothing},
		"setdefault": {dictGet, seesUnknowns},
		"update":     {dictUpdate, seesUnknowns | takesNames},
		"values":     view(valuesView),
	}
}

func dictClear(_ Thread, _ string, recv Value, _ Args) (Value, error) {
	*recv.(*Dict) = Dict{}
	return None, nil
}

func dictCopy(t Thread, _ string, recv Value, _ Args) (Value, error) {
	d := recv.(*Dict)
	return d.Copy(), Reserve(t, d.Len(), entrySize)
}

func dictFromKeys(t Thread, name string, _ Value, args Args) (Value, error) {
	keys, fill := None, None
	if err := Unpack(name, args, "iterable", &keys, "value?", &fill); err != nil {
		return nil, err
	}
	items, err := Elements(t, keys)
	err = cmp.Or(err, Work(t, len(items)))
	d := NewDict()
	for i := 0; i < len(items) && err == nil; i++ {
		err = d.Put(t, items[i], fill)
	}
	return d, err
}

// dictGet is get, pop and setdefault, which differ in what they do after the look-up.
func dictGet(t Thread, name string, recv Value, args Args) (Value, error) {
	if n := len(args.Positional); n < 1 || n > 2 {
		return nil, typeErrorf("%s() takes 1 or 2 arguments, but got %d", name, n)
	}
	d, key, fallback := recv.(*Dict), args.Positional[0], args.Get(1, "")
	i, err := d.search(t, key)
	if err != nil && (name != "pop" || d.Len() > 0) {
		return nil, err
	}
	if i >= 0 {
		found := d.entries[i].get()
		if name == "pop" {
			d.remove(i)
		}
		return found, nil
	}
	var doubt *Unknown
	if d.Len() > 0 {
		doubt = cmp.Or(d.unknownKey, FindUnknown(key))
	}
	switch {
	case name == "setdefault":
		fallback = cmp.Or(fallback, None)
		return fallback, d.Put(t, key, fallback)
	case doubt != nil:
		return UnknownCall(t, name, args, doubt), nil
	case name == "pop" && fallback == nil:
		return nil, missingKey(key)
	}
	return cmp.Or(fallback, None), nil
}

func missingKey(key Value) error {
	return Errorf("KeyError", "there is no key %s", Abbreviate(key, 80))
}

func dictPopItem(_ Thread, _ string, recv Value, _ Args) (Value, error) {
	d := recv.(*Dict)
	if d.Len() == 0 {
		return nil, Errorf("KeyError", "popitem(): dictionary is empty")
	}
	last := d.entries[len(d.entries)-1]
	d.remove(len(d.entries) - 1)
	return NewTuple(last.key, last.get()), nil
}

func dictUpdate(t Thread, _ string, recv Value, args Args) (Value, error) {
	return None, recv.(*Dict).Update(t, args)
}

// Update is Python's dict.update: it takes a mapping or a sequence of pairs, and keyword arguments.
func (d *Dict) Update(t Thread, args Args) error {
	if len(args.Positional) > 1 {
		return typeErrorf("expected at most 1 positional argument, but got %d", len(args.Positional))
	}
	if len(args.Positional) == 1 {
		if err := d.merge(t, args.Positional[0]); err != nil {
			return err
		}
	}
	for _, n := range args.Named {
		d.SetStr(n.Name, n.Value)
	}
	return Reserve(t, len(args.Named), entrySize)
}

func (d *Dict) merge(t Thread, from Value) error {
	switch from := from.(type) {
	case *Undefined:
		if from.Lenient {
			return nil
		}
		return from.Err()
	case *Unknown:
		return d.Put(t, from.Derive(t, "", ".key"), from.Derive(t, "", ".value"))
	case *Dict:
		if from == nil {
			return nil
		}
		d.unknownKey = cmp.Or(d.unknownKey, from.unknownKey)
		for key, v := range from.All() {
			if err := d.Put(t, key, v); err != nil {
				return err
			}
		}
		return Work(t, from.Len())
	case Mapping:
		for _, key := range from.Keys() {
			v, err := from.Item(t, key)
			if err = cmp.Or(err, d.Put(t, key, cmp.Or(v, None))); err != nil {
				return err
			}
		}
		return nil
	}
	pairs, err := Elements(t, from)
	if err = cmp.Or(err, Work(t, len(pairs))); err != nil {
		return err
	}
	for i, each := range pairs {
		pair, err := Elements(t, each)
		if err != nil {
			return err
		}
		if len(pair) != 2 {
			return valueErrorf("item %d of the dict's source has length %d, but must be a key and a value", i, len(pair))
		}
		if err := d.Put(t, pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}
