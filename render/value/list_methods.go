package value

import (
	"math"
	"slices"
)

func init() {
	tupleMethods = map[string]method{
		"count": {call: countItem},
		"index": {call: indexItem},
	}
	listMethods = map[string]method{
		"append":  {listAppend, seesUnknowns},
		"clear":   {listClear, takesNothing},
		"copy":    {listCopy, takesNothing},
		"count":   {call: countItem},
		"extend":  {listExtend, seesUnknowns | mutates},
		"index":   {call: indexItem},
		"insert":  {listInsert, seesUnknowns | mutates},
		"pop":     {listPop, mutates},
		"remove":  {listRemove, mutates},
		"reverse": {listReverse, takesNothing},
		"sort":    {listSort, takesNames | mutates},
	}
}

func listAppend(t Thread, name string, recv Value, args Args) (Value, error) {
	if len(args.Positional) != 1 {
		return nil, typeErrorf("%s() takes exactly 1 argument, but got %d", name, len(args.Positional))
	}
	list := recv.(*List)
	list.Items = append(list.Items, args.Positional[0])
	return None, Reserve(t, 1, itemSize)
}

func listClear(_ Thread, _ string, recv Value, _ Args) (Value, error) {
	recv.(*List).Items = nil
	return None, nil
}

func listCopy(t Thread, _ string, recv Value, _ Args) (Value, error) {
	items, err := concatItems(t, recv.(*List).Items, nil)
	return NewList(items...), err
}

func listExtend(t Thread, name string, recv Value, args Args) (Value, error) {
	var more Value
	if err := Unpack(name, args, "iterable", &more); err != nil {
		return nil, err
	}
	items, err := Elements(t, more)
	if err == nil {
		err = Reserve(t, len(items), itemSize)
	}
	if list := recv.(*List); err == nil {
		list.Items = append(list.Items, items...)
	}
	return None, err
}

func listInsert(t Thread, name string, recv Value, args Args) (Value, error) {
	list := recv.(*List)
	if len(args.Positional) == 2 && IsUnknown(args.Positional[0]) {
		return listAppend(t, name, recv, Args{Positional: args.Positional[1:]})
	}
	var i int
	var item Value
	if err := Unpack(name, args, "index", &i, "object", &item); err != nil {
		return nil, err
	}
	if i < 0 {
		i += len(list.Items)
	}
	i = min(max(i, 0), len(list.Items))
	list.Items = slices.Insert(list.Items, i, item)
	return None, Work(t, (len(list.Items)-i)/8)
}

func listPop(t Thread, name string, recv Value, args Args) (Value, error) {
	list, i := recv.(*List), -1
	if err := Unpack(name, args, "index?", &i); err != nil {
		return nil, err
	}
	if i < 0 {
		i += len(list.Items)
	}
	if len(list.Items) == 0 {
		return nil, Errorf("IndexError", "pop from empty list")
	}
	if i < 0 || i >= len(list.Items) {
		return nil, Errorf("IndexError", "pop index out of range")
	}
	item := list.Items[i]
	return item, list.remove(t, i)
}

// remove leaves no nil behind, since a loop may still hold the longer slice.
func (l *List) remove(t Thread, i int) error {
	if i == 0 {
		l.Items = l.Items[1:]
		return nil
	}
	l.Items = append(l.Items[:i], l.Items[i+1:]...)
	return Work(t, (len(l.Items)-i)/8)
}

func listRemove(t Thread, name string, recv Value, args Args) (Value, error) {
	var item Value
	if err := Unpack(name, args, "value", &item); err != nil {
		return nil, err
	}
	at, err := indexItem(t, name, recv, args)
	if i, ok := at.(Int); ok {
		return None, recv.(*List).remove(t, int(i))
	}
	Guess(t, FirstUnknown(at))
	return None, err
}

func listReverse(t Thread, _ string, recv Value, _ Args) (Value, error) {
	items := recv.(*List).Items
	slices.Reverse(items)
	return None, Work(t, len(items))
}

func listSort(t Thread, name string, recv Value, args Args) (Value, error) {
	if len(args.Positional) > 0 {
		return nil, typeErrorf("sort() takes no positional arguments")
	}
	var key Value
	var reverse int
	if err := Unpack(name, args, "key??", &key, "reverse?", &reverse); err != nil {
		return nil, err
	}
	list := recv.(*List)
	items := slices.Clone(list.Items)
	keys := items
	if key != nil {
		keys = make([]Value, len(items))
		for i, item := range items {
			var err error
			if keys[i], err = t.Call(key, Args{Positional: []Value{item}}); err != nil {
				return nil, err
			}
		}
	}
	u, err := Sort(t, items, keys, reverse != 0)
	Guess(t, u)
	list.Items = items
	return None, err
}

func countItem(t Thread, name string, recv Value, args Args) (Value, error) {
	var item Value
	if err := Unpack(name, args, "value", &item); err != nil {
		return nil, err
	}
	items, err := Elements(t, recv)
	c, count := comparer{t: t, err: err}, 0
	for _, each := range items {
		if c.same(each, item) {
			count++
		}
	}
	if c.unknown != nil {
		return UnknownCall(t, name, args, c.unknown), nil
	}
	return Int(count), c.err
}

func indexItem(t Thread, name string, recv Value, args Args) (Value, error) {
	var item Value
	start, stop := 0, math.MaxInt
	if err := Unpack(name, args, "value", &item, "start?", &start, "stop?", &stop); err != nil {
		return nil, err
	}
	if _, ok := recv.(*Range); ok && len(args.Positional) > 1 {
		return nil, typeErrorf("range.index() takes exactly 1 argument")
	}
	items, err := Elements(t, recv)
	c := comparer{t: t, err: err}
	r, _ := sliceIndexes(len(items), Int(start), Int(stop), nil)
	for i := r.Start; i < r.Stop; i++ {
		found := c.same(items[i], item)
		if c.unknown != nil {
			return UnknownCall(t, name, args, c.unknown), nil
		}
		if found {
			return Int(i), nil
		}
	}
	c.fail(valueErrorf("%s is not in the %s", Abbreviate(item, 80), recv.Type()))
	return nil, c.err
}
