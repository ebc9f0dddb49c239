package value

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
