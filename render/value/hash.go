package value

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
)

// The hashes of values that Go's == does not compare as Python does.
type (
	bigHash       string
	hostHash      string
	tupleHash     [sha256.Size]byte
	rangeHash     [3]int
	undefinedHash struct{}
)

// hashOf returns a map key that is the same for equal values, and only for them.
func hashOf(v Value) (any, error) {
	switch x := plain(v).(type) {
	case String:
		return x.Text, nil
	case *Tuple:
		return hashTuple(x, nil, 0)
	case Bool:
		n, _ := AsInt(x)
		return Int(n), nil
	case Float:
		if f := float64(x); f == math.Trunc(f) && !math.IsInf(f, 0) {
			n, _ := big.NewFloat(f).Int(nil)
			return hashOf(NewBigInt(n))
		}
	case *BigInt:
		return bigHash(x.Big().Text(16)), nil
	case *Undefined:
		return undefinedHash{}, nil
	case *Range:
		return x.hash(), nil
	case *List, *Dict, *Set:
		return nil, typeErrorf("unhashable type: '%s'", v.Type())
	case *View:
		if x.kind != valuesView {
			return nil, typeErrorf("unhashable type: '%s'", v.Type())
		}
	case Number:
		if n, err := x.Int(); err == nil && Equal(x, n) {
			return hashOf(n)
		}
		if e, ok := v.(Equatable); ok {
			return hostHash(e.Key()), nil
		}
	case Equatable:
		return hostHash(x.Key()), nil
	}
	return v, nil
}

// hashCost adds the work of hashing v to a count, and stops counting where no budget would reach.
func hashCost(v Value, count int) int {
	const perItem, tooDear = 32, 1 << 20
	switch v := plain(v).(type) {
	case String:
		count += len(v.Text) / 16
	case Bytes:
		count += len(v) / 16
	case *BigInt:
		count += v.Big().BitLen() / 16
	case *Tuple:
		for _, item := range v.Items {
			if count > tooDear {
				return maxSize
			}
			count = hashCost(item, count+perItem)
		}
	}
	return min(count, maxSize)
}

// hashTuple remembers inner tuples, since one that is shared at every level has exponentially many paths.
func hashTuple(tuple *Tuple, done map[*Tuple]any, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	var text []byte
	for _, item := range tuple.Items {
		var hash any
		var err error
		if inner, ok := plain(item).(*Tuple); !ok {
			hash, err = hashOf(item)
		} else if hash = done[inner]; hash == nil {
			if done == nil {
				done = map[*Tuple]any{}
			}
			hash, err = hashTuple(inner, done, depth+1)
			done[inner] = hash
		}
		if err != nil {
			return nil, err
		}
		if s, ok := hash.(string); ok {
			text = append(append(strconv.AppendInt(text, int64(len(s)), 10), ':'), s...)
		} else if reflect.TypeOf(hash).Kind() == reflect.Pointer {
			text = fmt.Appendf(text, "@%p,", hash)
		} else {
			text = fmt.Appendf(text, "%T%#[1]v,", hash)
		}
	}
	return tupleHash(sha256.Sum256(text)), nil
}
