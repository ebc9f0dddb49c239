package value

func builtinAttr(Value, string) Value { return nil }
