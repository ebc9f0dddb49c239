package value

func percentFormat(Thread, Value, Value) (Value, error) {
	return nil, Errorf(Unsupported, "formatting with %% is not supported")
}
