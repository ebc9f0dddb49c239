package pymodules

import (
	"slices"

	"dbtls/render/value"
)

// choices lists, in the order of their indexes, the tuples that take one item from the pool of each position.
// The function allowed returns the least index from `from` on that may follow the indexes chosen so far;
// an index past the pool means none.
func choices(length int, pool func(position int) []value.Value, allowed func(chosen []int, from int) int) value.Next {
	var chosen []int
	started := false
	return func(t value.Thread) (value.Value, error) {
		if err := value.Reserve(t, length, 16); err != nil {
			return nil, err
		}
		for from, retreat := 0, started; retreat || len(chosen) < length; {
			if retreat {
				if len(chosen) == 0 {
					return nil, nil
				}
				chosen, from = chosen[:len(chosen)-1], chosen[len(chosen)-1]+1
			}
			i := allowed(chosen, from)
			if retreat = i >= len(pool(len(chosen))); !retreat {
				chosen, from = append(chosen, i), 0
			}
		}
		started = true
		items := make([]value.Value, length)
		for position, i := range chosen {
			items[position] = pool(position)[i]
		}
		return value.NewTuple(items...), nil
	}
}

func nothing(value.Thread) (value.Value, error) { return nil, nil }

func product(t value.Thread, args value.Args) (value.Next, error) {
	times := 1
	if err := value.Unpack("product", value.Args{Named: args.Named}, "repeat?", &times); err != nil {
		return nil, err
	}
	if err := checkLength(t, "repeat", times); err != nil {
		return nil, err
	}
	pools := make([][]value.Value, len(args.Positional))
	for i, arg := range args.Positional {
		var err error
		if pools[i], err = value.Elements(t, arg); err != nil || len(pools[i]) == 0 && times > 0 {
			return nothing, err
		}
		pools[i] = slices.Clone(pools[i])
	}
	return choices(len(pools)*times,
		func(position int) []value.Value { return pools[position%len(pools)] },
		func(_ []int, from int) int { return from }), nil
}

// poolAndLength reads the arguments (iterable, r). Without r, the length is that of the pool.
func poolAndLength(t value.Thread, name, lengthParam string, args value.Args) (pool []value.Value, length int, err error) {
	var in value.Value
	if err = value.Unpack(name, args, "iterable", &in, lengthParam, &length); err != nil {
		return nil, 0, err
	}
	if pool, err = value.Elements(t, in); err != nil {
		return nil, 0, err
	}
	if r := args.Get(1, "r"); r == nil || r == value.None {
		length = len(pool)
	}
	return slices.Clone(pool), length, checkLength(t, "r", length)
}

func permutations(t value.Thread, args value.Args) (value.Next, error) {
	pool, length, err := poolAndLength(t, "permutations", "r??", args)
	if err != nil || length > len(pool) {
		return nothing, err
	}
	used, marked := make([]bool, len(pool)), []int(nil)
	return choices(length, func(int) []value.Value { return pool }, func(chosen []int, from int) int {
		// Between calls, only the end of chosen changes.
		for len(marked) > 0 && len(marked) >= len(chosen) {
			used[marked[len(marked)-1]], marked = false, marked[:len(marked)-1]
		}
		for _, i := range chosen[len(marked):] {
			used[i], marked = true, append(marked, i)
		}
		for from < len(pool) && used[from] {
			from++
		}
		return from
	}), nil
}

// combinations chooses indexes that each exceed the one before by at least gap.
func combinations(gap int) func(value.Thread, value.Args) (value.Next, error) {
	return func(t value.Thread, args value.Args) (value.Next, error) {
		pool, length, err := poolAndLength(t, "combinations", "r", args)
		return choices(length, func(int) []value.Value { return pool }, func(chosen []int, from int) int {
			if len(chosen) > 0 {
				from = max(from, chosen[len(chosen)-1]+gap)
			}
			if from+gap*(length-len(chosen)-1) >= len(pool) { // no room for the rest
				return len(pool)
			}
			return from
		}), err
	}
}
