package filters

import (
	"strings"

	"dbtls/render/value"
)

// getter finds what an `attribute` argument names in an item, such as "owner.name" or "columns.0".
type getter struct {
	path []value.Value
	// fallback, unless nil, replaces what is undefined.
	fallback  value.Value
	keepsCase bool
}

func newGetter(attribute value.Value, keepsCase bool) getter {
	g := getter{keepsCase: keepsCase}
	s, ok := value.AsString(attribute)
	if !ok {
		if attribute != nil && attribute != value.None {
			g.path = []value.Value{attribute}
		}
		return g
	}
	for part := range strings.SplitSeq(s.Text, ".") {
		var key value.Value = value.S(part)
		if part != "" && strings.Trim(part, "0123456789") == "" {
			if n, err := value.ParseInt(part, 10); err == nil {
				key = n
			}
		}
		g.path = append(g.path, key)
	}
	return g
}

func (g getter) get(t value.Thread, item value.Value) (_ value.Value, err error) {
	if err := value.Work(t, len(g.path)); err != nil {
		return nil, err
	}
	for _, key := range g.path {
		if item, err = value.GetItem(t, item, key); err != nil {
			return nil, err
		}
		if g.fallback != nil && value.IsUndefined(item) {
			item = g.fallback
		}
	}
	if s, ok := value.AsString(item); ok && !g.keepsCase {
		if lower := value.Lower(s.Text); lower != s.Text {
			item = value.S(lower)
		}
		err = value.Work(t, len(s.Text)/8)
	}
	return item, err
}

// each returns what the getter finds in each item, in a new slice.
func (g getter) each(t value.Thread, items []value.Value) ([]value.Value, error) {
	found := make([]value.Value, len(items))
	err := value.Work(t, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		found[i], err = g.get(t, items[i])
	}
	return found, err
}
