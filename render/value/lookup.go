package value

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// GetAttr is Jinja's `v.name`: an attribute, else an item, else an *Undefined.
func GetAttr(t Thread, v Value, name string) (Value, error) {
	found, err := OwnAttr(t, v, name)
	if found != nil || err != nil {
		return found, err
	}
	if d, ok := v.(*Dict); ok && d != nil {
		if found = d.GetStr(name); found == nil && d.unknownKey != nil {
			found = d.unknownKey.Derive(t, "{", "}."+name)
		}
	} else if h, ok := v.(HasItems); ok {
		found, err = h.Item(t, S(name))
	}
	if found != nil || err != nil {
		return found, err
	}
	return missingAttr(v, name), nil
}

// GetItem is Jinja's `v[key]`: an item, else an attribute, else an *Undefined.
func GetItem(t Thread, v, key Value) (Value, error) {
	found, err := item(t, v, key)
	if found != nil || err != nil {
		return found, err
	}
	name, ok := AsString(key)
	if !ok {
		text := brief(key)
		return &Undefined{Name: text, Owner: v, Hint: fmt.Sprintf("%s object has no element %s", v.Type(), text)}, nil
	}
	if found, err = OwnAttr(t, v, name.Text); found != nil || err != nil {
		return found, err
	}
	return missingAttr(v, name.Text), nil
}

func missingAttr(v Value, name string) *Undefined {
	u := &Undefined{Name: name, Owner: v}
	if strings.HasPrefix(name, "__") {
		u.Hint = fmt.Sprintf("access to attribute %s of a %s object is unsafe", quote(name), quote(v.Type()))
	}
	return u
}

// OwnAttr is Python's getattr, within the sandbox: it returns nil for an attribute
// that is missing or whose name starts with an underscore.
func OwnAttr(t Thread, v Value, name string) (Value, error) {
	switch v := v.(type) {
	case *Undefined:
		if v.Lenient {
			return &Undefined{Name: name, Lenient: true}, nil
		}
		if name == "__class__" {
			return nil, nil
		}
		return nil, v.Err()
	case *Unknown:
		return v.Attr(t, name)
	}
	if strings.HasPrefix(name, "_") {
		return nil, nil
	}
	if h, ok := v.(HasAttrs); ok {
		if found, err := h.Attr(t, name); found != nil || err != nil {
			return found, err
		}
	}
	return builtinAttr(v, name), nil
}

// item is Python's subscript. It returns nil where that raises a TypeError or a LookupError.
func item(t Thread, v, key Value) (Value, error) {
	switch v := v.(type) {
	case *Dict:
		c := comparer{t: t}
		found := c.lookUp(v, key)
		// Even an empty dict may have an unknown key: a guess may have kept it from being filled.
		if found == nil {
			c.doubt(FindUnknown(key))
		}
		if c.unknown != nil {
			return c.unknown.Derive(t, brief(v)+"[", "]"), nil
		}
		return found, nil
	case *Unknown:
		return v.Derive(t, "", "["+brief(key)+"]"), nil
	case *Undefined:
		if v.Lenient {
			return v, nil
		}
		if !IsUnknown(key) {
			return nil, v.Err()
		}
	}
	if u, ok := key.(*Unknown); ok {
		return u.Derive(t, brief(v)+"[", "]"), nil
	}
	if h, ok := v.(HasItems); ok {
		return h.Item(t, key)
	}
	i, ok := AsInt(key)
	if !ok {
		return nil, nil
	}
	n, _ := Len(v)
	if i < 0 {
		i += n
	}
	if i < 0 || i >= n {
		return nil, nil
	}
	switch x := plain(v).(type) {
	case *List:
		return x.Items[i], nil
	case *Tuple:
		return x.Items[i], nil
	case *Range:
		return Int(x.Start + i*x.Step), nil
	case Bytes:
		return Int(x[i]), nil
	case String:
		start := byteOffset(x.Text, i, n)
		_, size := utf8.DecodeRuneInString(x.Text[start:])
		return like(v, S(x.Text[start:start+size])), scan(t, x.Text)
	}
	return nil, nil
}

// like returns s as a Markup if the model is one.
func like(model Value, s String) Value {
	if _, ok := model.(Markup); ok {
		return Markup{s}
	}
	return s
}

// byteOffset finds character i of a text that has n characters.
func byteOffset(text string, i, n int) int {
	if n == len(text) {
		return i
	}
	for offset := range text {
		if i == 0 {
			return offset
		}
		i--
	}
	return len(text)
}
