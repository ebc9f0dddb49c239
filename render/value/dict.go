package value

import (
	"iter"
	"maps"
	"slices"
	"sync"
)

// Dict is a Python dict: shared, mutable and in insertion order. The zero Dict is empty, and a nil
// *Dict reads as empty. Goroutines may read one at the same time.
type Dict struct {
	// A deleted entry has a nil key until the entries are compacted.
	entries []entry
	deleted int
	// byText finds string keys once there are too many to scan; byHash finds all other keys.
	byText map[string]int
	byHash map[any]int
	// unknownKey is set once a key is not known: no look-up that misses is then sure.
	unknownKey *Unknown
}

type entry struct{ key, value Value }

// entrySize is what one entry of a dict or set is charged.
const entrySize = 4 * itemSize

// scanLimit is the size up to which scanning beats hashing.
const scanLimit = 48

// NewDict returns an empty dict.
func NewDict() *Dict { return &Dict{} }

// NewDictSize returns an empty dict with room for n entries.
func NewDictSize(n int) *Dict { return &Dict{entries: make([]entry, 0, n)} }

// Type implements Value.
func (*Dict) Type() string { return "dict" }

// Len implements Sized.
func (d *Dict) Len() int {
	if d == nil {
		return 0
	}
	return len(d.entries) - d.deleted
}

// Get returns the value of a key. An unhashable key is absent.
func (d *Dict) Get(key Value) (Value, bool) {
	if i, _ := d.find(key); i >= 0 {
		return d.entries[i].get(), true
	}
	return nil, false
}

// GetStr returns the value of a string key, or nil.
func (d *Dict) GetStr(key string) Value {
	if i := d.findText(key); i >= 0 {
		return d.entries[i].get()
	}
	return nil
}

// Item implements HasItems.
func (d *Dict) Item(_ Thread, key Value) (Value, error) {
	v, _ := d.Get(key)
	return v, nil
}

// Set adds or replaces an entry. It fails if the key is unhashable.
func (d *Dict) Set(key, v Value) error {
	if s, ok := AsString(key); ok {
		if i := d.findText(s.Text); i >= 0 {
			d.entries[i].value = v
		} else {
			d.addText(s.Text, key, v)
		}
		return nil
	}
	hash, err := hashOf(key)
	if err != nil {
		return err
	}
	if i, ok := d.byHash[hash]; ok {
		d.entries[i].value = v
		return nil
	}
	if d.byHash == nil {
		d.byHash = map[any]int{}
	}
	if d.unknownKey == nil {
		d.unknownKey = FindUnknown(key)
	}
	d.byHash[hash] = len(d.entries)
	d.entries = append(d.entries, entry{key, v})
	return nil
}

// SetStr adds or replaces the entry of a string key.
func (d *Dict) SetStr(key string, v Value) {
	if i := d.findText(key); i >= 0 {
		d.entries[i].value = v
		return
	}
	d.addText(key, S(key), v)
}

// SetLazy adds an entry whose value is computed once, when it is first read.
func (d *Dict) SetLazy(key string, compute func() Value) {
	d.SetStr(key, &lazy{compute: func(Value) Value { return compute() }})
}

// NewLazyDict returns a dict of distinct string keys, each of whose values is computed once, when it is first read.
func NewLazyDict(keys []Value, compute func(key Value) Value) *Dict {
	d, values := NewDictSize(len(keys)), make([]lazy, len(keys))
	for i, key := range keys {
		values[i].compute = compute
		d.addText(key.(String).Text, key, &values[i])
	}
	return d
}

// DeleteStr removes the entry of a string key, if there is one.
func (d *Dict) DeleteStr(key string) {
	if i := d.findText(key); i >= 0 {
		d.remove(i)
	}
}

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if d == nil {
			return
		}
		for _, e := range d.entries {
			if e.key != nil && !yield(e.key, e.get()) {
				return
			}
		}
	}
}

// Keys implements Mapping.
func (d *Dict) Keys() []Value {
	if d == nil {
		return nil
	}
	keys := make([]Value, 0, d.Len())
	for _, e := range d.entries {
		if e.key != nil {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// Copy returns a shallow copy.
func (d *Dict) Copy() *Dict {
	if d == nil {
		return &Dict{}
	}
	return &Dict{slices.Clone(d.entries), d.deleted, maps.Clone(d.byText), maps.Clone(d.byHash), d.unknownKey}
}

// Put is Set for a key that a template chose: it charges the hashing and the new entry.
func (d *Dict) Put(t Thread, key, v Value) error {
	if err := Work(t, hashCost(key, 0)); err != nil {
		return err
	}
	before, doubt := d.Len(), d.unknownKey
	if err := d.Set(key, v); err != nil {
		return err
	}
	if d.unknownKey != doubt {
		Guess(t, d.unknownKey)
	}
	return Reserve(t, d.Len()-before, entrySize)
}

// search is find for a key that a template chose.
func (d *Dict) search(t Thread, key Value) (int, error) {
	if err := Work(t, hashCost(key, 0)); err != nil {
		return -1, err
	}
	return d.find(key)
}

// find returns the index of a key's entry, or -1.
func (d *Dict) find(key Value) (int, error) {
	if s, ok := AsString(key); ok {
		return d.findText(s.Text), nil
	}
	hash, err := hashOf(key)
	if err != nil || d == nil {
		return -1, err
	}
	if i, ok := d.byHash[hash]; ok {
		return i, nil
	}
	return -1, nil
}

func (d *Dict) findText(text string) int {
	if d == nil {
		return -1
	}
	if d.byText != nil {
		if i, ok := d.byText[text]; ok {
			return i
		}
		return -1
	}
	// Past the limit, adding a string key builds byText; so any string key is among the first.
	for i := range min(len(d.entries), scanLimit) {
		if s, ok := d.entries[i].key.(String); ok {
			if s.Text == text {
				return i
			}
		} else if s, ok := AsString(d.entries[i].key); ok && s.Text == text {
			return i
		}
	}
	return -1
}

func (d *Dict) addText(text string, key, v Value) {
	if d.entries == nil {
		d.entries = make([]entry, 0, 4)
	}
	d.entries = append(d.entries, entry{key, v})
	switch {
	case d.byText != nil:
		d.byText[text] = len(d.entries) - 1
	case len(d.entries) > scanLimit:
		d.byText = make(map[string]int, cap(d.entries))
		for i, e := range d.entries {
			if s, ok := AsString(e.key); ok {
				d.byText[s.Text] = i
			}
		}
	}
}

func (d *Dict) remove(i int) {
	if s, ok := AsString(d.entries[i].key); ok {
		delete(d.byText, s.Text)
	} else if hash, err := hashOf(d.entries[i].key); err == nil {
		delete(d.byHash, hash)
	}
	d.entries[i] = entry{}
	d.deleted++
	for n := len(d.entries); n > 0 && d.entries[n-1].key == nil; n-- {
		d.entries = d.entries[:n-1]
		d.deleted--
	}
	if d.deleted > scanLimit && d.deleted > len(d.entries)/2 {
		old := d.entries
		*d = Dict{unknownKey: d.unknownKey}
		for _, e := range old {
			if e.key != nil {
				_ = d.Set(e.key, e.value) // It was hashed before.
			}
		}
	}
}

func (e entry) get() Value {
	if l, ok := e.value.(*lazy); ok {
		return l.get(e.key)
	}
	return e.value
}

// lazy never leaves a dict: every read goes through entry.get.
type lazy struct {
	once    sync.Once
	compute func(key Value) Value
	value   Value
}

func (*lazy) Type() string { return "lazy" }

func (l *lazy) get(key Value) Value {
	l.once.Do(func() { l.value = l.compute(key) })
	return l.value
}

// View is what a dict's keys(), values() or items() returns. It follows later changes to the dict.
type View struct {
	dict *Dict
	kind viewKind
}

type viewKind uint8

const (
	keysView viewKind = iota
	valuesView
	itemsView
)

// Type implements Value.
func (v *View) Type() string { return [...]string{"dict_keys", "dict_values", "dict_items"}[v.kind] }

// Len implements Sized.
func (v *View) Len() int { return v.dict.Len() }

// Elements implements Iterable.
func (v *View) Elements(t Thread) ([]Value, error) {
	if err := Work(t, v.Len()); err != nil {
		return nil, err
	}
	return v.elements(), nil
}

func (v *View) elements() []Value {
	if v.kind == keysView {
		return v.dict.Keys()
	}
	items := make([]Value, 0, v.Len())
	if v.kind == valuesView {
		for _, item := range v.dict.All() {
			items = append(items, item)
		}
		return items
	}
	pairs := make([]struct {
		tuple Tuple
		items [2]Value
	}, v.Len())
	for key, item := range v.dict.All() {
		p := &pairs[len(items)]
		p.items = [2]Value{key, item}
		p.tuple.Items = p.items[:]
		items = append(items, &p.tuple)
	}
	return items
}

// Dict returns the dict that the view shows.
func (v *View) Dict() *Dict { return v.dict }

// Entry returns what the view shows now for a key of its dict, or nil if the key is gone.
// A loop reads each entry when it reaches it, since its body may have changed that.
func (v *View) Entry(key Value) Value {
	if v.kind == keysView {
		return key
	}
	item, ok := v.dict.Get(key)
	if !ok || v.kind == valuesView {
		return item
	}
	pair := &struct {
		tuple Tuple
		items [2]Value
	}{items: [2]Value{key, item}}
	pair.tuple.Items = pair.items[:]
	return &pair.tuple
}
