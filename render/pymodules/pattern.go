package pymodules

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"dbtls/render/value"
)

// The limits of a regular expression. The engine backtracks, as Python's does, so one search can take exponential time.
const (
	maxPatternBytes = 64 << 10
	maxSearchTime   = time.Second
	maxBacktracking = 4 << 20
	maxCached       = 512
	// stepTime is the time of a search that counts as a step of the render, so that many slow searches end too.
	stepTime = 200 * time.Nanosecond
)

// pattern is a compiled regular expression, which goroutines share.
type pattern struct {
	source string
	flags  int
	// names has an entry for each group from 0, empty for one without a name.
	names   []string
	engines [len(modeForms)]func() (*regexp2.Regexp, error)
}

// mode is where a match may start and end.
type mode int

const (
	anywhere mode = iota
	atStart
	whole
	// advancing follows an empty match: Python then allows a match at the same place unless it is empty too.
	advancing
)

var modeForms = [...]string{anywhere: `(?%s:%s)`, atStart: `\G(?%s:%s)`, whole: `\G(?%s:%s)\z`, advancing: `(?%s:%s)(?!\G)`}

type patternKey struct {
	source string
	flags  int
}

var cache = struct {
	sync.Mutex
	patterns map[patternKey]*pattern
}{patterns: map[patternKey]*pattern{}}

func compile(source value.Value, flags int) (*pattern, error) {
	if p, ok := source.(*pattern); ok {
		if flags != 0 {
			return nil, valueError("cannot process flags argument with a compiled pattern")
		}
		return p, nil
	}
	s, ok := value.AsString(source)
	if !ok {
		return nil, wrongType("the pattern", "a string or a compiled pattern", source)
	}
	key := patternKey{s.Text, flags}
	cache.Lock()
	defer cache.Unlock()
	if p := cache.patterns[key]; p != nil {
		return p, nil
	}
	p, err := newPattern(s.Text, flags)
	if err != nil {
		return nil, err
	}
	if len(cache.patterns) == maxCached {
		clear(cache.patterns)
	}
	cache.patterns[key] = p
	return p, nil
}

func newPattern(source string, flags int) (*pattern, error) {
	if len(source) > maxPatternBytes {
		return nil, value.Errorf(value.Unsupported, "the regular expression is longer than %d KB: split it up", maxPatternBytes>>10)
	}
	tr, err := translate(source, flags)
	if err != nil {
		return nil, err
	}
	p := &pattern{source: source, flags: tr.flags, names: tr.names}
	if p.flags&flagASCII == 0 {
		p.flags |= flagUnicode
	}
	for m, form := range modeForms {
		p.engines[m] = sync.OnceValues(func() (*regexp2.Regexp, error) {
			engine, err := regexp2.Compile(fmt.Sprintf(form, engineFlags(tr.flags), tr.out), regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
			if e, ok := errors.AsType[*syntax.Error](err); ok {
				return nil, patternError(e.Code.String(), e.Args...) // without the translated text
			} else if err != nil {
				return nil, patternError("%v", err)
			}
			engine.MatchTimeout = maxSearchTime
			return engine, nil
		})
	}
	_, err = p.engines[anywhere]()
	return p, err
}

// find returns nil without a match.
func (s *search) find(m mode, from int) (*match, error) {
	engine, err := s.pattern.engines[m]()
	if err != nil || from > len(s.text) {
		return nil, err
	}
	var found *match
	size, began := 0, time.Now()
	err = engine.FindRunesMatches(s.text, from, func(view regexp2.MatchView) bool {
		found = &match{search: s, spans: make([]span, len(s.pattern.names))}
		for i := range found.spans {
			found.spans[i] = span{-1, -1}
			if start, length, ok := view.GroupRange(i); ok {
				found.spans[i] = span{start, start + length}
				size += length
			}
		}
		return false
	})
	if err != nil {
		return nil, value.Errorf(value.Unsupported, "the regular expression backtracks too much on this text: simplify its nested repeats")
	}
	if s.t != nil {
		if err := s.t.Spend(1+int(time.Since(began)/stepTime), size+16*len(s.pattern.names)); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (*pattern) Type() string  { return "Pattern" }
func (p *pattern) Str() string { return p.Repr() }
func (p *pattern) Key() string { return p.Repr() }

func (p *pattern) Repr() string {
	var flags []string
	for _, f := range flagNames {
		if p.flags&^flagUnicode&f.bit != 0 {
			flags = append(flags, "re."+f.long)
		}
	}
	return "re.compile(" + strings.TrimSuffix(value.Repr(value.S(p.source))+", "+strings.Join(flags, "|"), ", ") + ")"
}

func (p *pattern) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "pattern":
		return value.S(p.source), nil
	case "flags":
		return value.Int(p.flags), nil
	case "groups":
		return value.Int(len(p.names) - 1), nil
	case "groupindex":
		return p.byName(func(i int) value.Value { return value.Int(i) }), nil
	case "search", "match", "fullmatch", "findall", "finditer", "split", "sub", "subn":
		return function(name, operation(name, p)), nil
	}
	return nil, nil
}

func (p *pattern) byName(get func(group int) value.Value) value.Value {
	dict := value.NewDict()
	for i, name := range p.names {
		if name != "" {
			dict.SetStr(name, get(i))
		}
	}
	return dict
}
