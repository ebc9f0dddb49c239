package pyyaml

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"dbtls/render/source"
	"dbtls/render/value"
)

const (
	// maxDepth bounds nesting, also the nesting that aliases make.
	maxDepth = 500
	// maxAliased bounds the number of values that all the aliases of a document stand for.
	maxAliased = 2_000_000
)

type parseKey struct{}

// Parse reads a file that holds one YAML document. The Node is nil for a file without one,
// and when there is a problem. The result is shared, and must not be changed.
func Parse(f *source.File) (*Node, *source.Problem) {
	type result struct {
		root    *Node
		problem *source.Problem
	}
	r := source.Derive(f, parseKey{}, func() result {
		root, problem := parse(f)
		return result{root, problem}
	})
	return r.root, r.problem
}

// Load is yaml.safe_load.
func Load(text string) (value.Value, error) {
	f := source.NewFile("", text)
	root, problem := parse(f)
	if problem != nil {
		line := f.LineAt(problem.At.Start)
		return nil, value.Errorf("YAMLError", "line %d: %s", line, problem.Message)
	}
	return root.ToValue(), nil
}

func parse(f *source.File) (*Node, *source.Problem) {
	b := builder{file: f, cursor: newCursor(f.Text)}
	if problem := b.checkCharacters(); problem != nil {
		return nil, problem
	}
	loader, err := yaml.NewLoader(strings.NewReader(f.Text))
	if err != nil {
		return nil, b.syntaxProblem(err)
	}
	var document, second yaml.Node
	switch err := loader.Load(&document); {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, b.syntaxProblem(err)
	}
	switch err := loader.Load(&second); {
	case err == nil:
		at := b.cursor.offset(second.Line, second.Column)
		return nil, b.problem(b.restOfLine(at), "a second YAML document starts here, and dbt reads only one in a file: remove the `---`")
	case !errors.Is(err, io.EOF):
		return nil, b.syntaxProblem(err)
	}
	root := b.node(document.Content[0], 1)
	if b.failure != nil {
		return nil, b.failure
	}
	return root, nil
}

// builder turns the library's nodes into ours. It visits them in the order of the text.
type builder struct {
	file    *source.File
	cursor  cursor
	anchors map[*yaml.Node]anchor
	slab    []Node
	// count is the number of values so far with aliases expanded, aliased the part of it that aliases
	// brought, and deepest the greatest depth reached since the innermost open anchor began.
	count, aliased, deepest int
	failure                 *source.Problem
}

// anchor is a finished node that has a name, with the size and the depth that it expands to.
type anchor struct {
	node         *Node
	size, height int
}

func (b *builder) node(y *yaml.Node, depth int) *Node {
	if len(b.slab) == 0 {
		b.slab = make([]Node, min(8+b.count, 256))
	}
	n := &b.slab[0]
	b.slab = b.slab[1:]
	start := b.cursor.offset(y.Line, y.Column)
	n.Span, n.Children = source.Span{Start: start, End: start}, NoChildren
	if !b.reach(depth, start) {
		n.Value = value.None
		return n
	}
	countBefore, deepestBefore := b.count, b.deepest
	b.count++
	b.deepest = depth
	switch y.Kind {
	case yaml.AliasNode:
		b.alias(n, y, depth)
	case yaml.SequenceNode:
		b.sequence(n, y, depth)
	case yaml.MappingNode:
		b.mapping(n, y, depth)
	default:
		n.Span.End, n.Inner = scalarExtent(b.file.Text, start, y)
		var err error
		if n.Value = commonWords[y.Value]; n.Value != nil && y.Style == 0 {
			break
		}
		if n.Value, err = scalarValue(y); err != nil {
			n.Value = value.None
			b.fail(n.Span, "%v", err)
		}
	}
	if y.Anchor != "" {
		if b.anchors == nil {
			b.anchors = map[*yaml.Node]anchor{}
		}
		b.anchors[y] = anchor{n, b.count - countBefore, b.deepest - depth}
	}
	b.deepest = max(b.deepest, deepestBefore)
	return n
}

// commonWords make up half the scalars of a dbt project, and share their values.
var commonWords = func() map[string]value.Value {
	words := map[string]value.Value{}
	for word := range strings.FieldsSeq("name description columns config meta tags tests data_tests data_type arguments unique not_null tables") {
		words[word] = value.S(word)
	}
	return words
}()

// reach reports whether building goes on at the depth.
func (b *builder) reach(depth, at int) bool {
	if depth > maxDepth {
		b.fail(b.restOfLine(at), "YAML is nested more than %d levels deep here: flatten it", maxDepth)
	}
	return b.failure == nil
}

func (b *builder) alias(n *Node, y *yaml.Node, depth int) {
	span := source.Span{Start: n.Span.Start, End: min(n.Span.Start+len("*")+len(y.Value), len(b.file.Text))}
	n.Span, n.Value = span, value.None
	target, finished := b.anchors[y.Alias]
	if !finished {
		b.fail(span, "the alias *%s is inside the value that it stands for: move it out", y.Value)
		return
	}
	b.count += target.size
	b.aliased += target.size
	b.deepest = depth + target.height
	if b.aliased > maxAliased {
		b.fail(span, "the aliases up to here stand for more than %d values: use fewer aliases inside anchors", maxAliased)
	}
	if b.reach(b.deepest, span.Start) {
		*n = *target.node
		n.Span = span
	}
}

func (b *builder) sequence(n *Node, y *yaml.Node, depth int) {
	n.Kind, n.Children = Sequence, &Children{Items: make([]*Node, len(y.Content))}
	for i, item := range y.Content {
		n.Items[i] = b.node(item, depth+1)
		n.Span.End = max(n.Span.End, n.Items[i].Span.End)
	}
	b.finishCollection(n, y, "!!seq")
}

func (b *builder) mapping(n *Node, y *yaml.Node, depth int) {
	n.Kind = Mapping
	own := make([]Pair, 0, len(y.Content)/2)
	var merged []Pair
	for i := 0; i+1 < len(y.Content); i += 2 {
		k := y.Content[i]
		merges := isMergeKey(k)
		key, val := b.node(k, depth+1), b.node(y.Content[i+1], depth+1)
		n.Span.End = max(n.Span.End, key.Span.End, val.Span.End)
		switch {
		case merges:
			merged = b.merge(merged, val)
		case key.Kind == Scalar:
			own = append(own, Pair{key, val})
		case strings.HasPrefix(b.file.Text[n.Span.Start:], "{{"):
			b.fail(b.restOfLine(n.Span.Start), "YAML reads `{{` as the start of a mapping: put the Jinja in quotes")
		default:
			b.fail(key.Span, "a key cannot be a list or a mapping: put it in quotes")
		}
	}
	if merged != nil {
		own = append(merged, own...)
	}
	if b.failure == nil {
		n.Children = &Children{Pairs: lastOfEachKey(own)}
	}
	b.finishCollection(n, y, "!!map")
}

func isMergeKey(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && (y.Style == 0 && y.Value == "<<" || y.Style&yaml.TaggedStyle != 0 && y.Tag == "!!merge")
}

// merge appends the pairs that a merge key's value brings. Later pairs win, so a list goes in backwards.
func (b *builder) merge(pairs []Pair, from *Node) []Pair {
	sources := []*Node{from}
	if from.Kind == Sequence {
		sources = from.Items
	}
	for _, m := range slices.Backward(sources) {
		if m.Kind != Mapping {
			b.fail(m.Span, "`<<` merges only a mapping or a list of mappings")
		}
		pairs = append(pairs, m.Pairs...)
	}
	return pairs
}

func (b *builder) finishCollection(n *Node, y *yaml.Node, tag string) {
	if y.Style&yaml.FlowStyle != 0 && b.failure == nil {
		n.Span.End = flowEnd(b.file.Text, n.Span, y)
	}
	if y.Style&yaml.TaggedStyle != 0 && y.Tag != tag {
		b.fail(b.restOfLine(n.Span.Start), "%v", unknownTag(y.Tag))
	}
}

// lastOfEachKey drops repeated keys in place, as assignment to a Python dict does:
// an entry keeps the position of the first and the content of the last.
func lastOfEachKey(pairs []Pair) []Pair {
	const scanLimit = 12
	var index *value.Dict
	if len(pairs) > scanLimit {
		index = value.NewDict()
	}
	kept := pairs[:0]
	for _, p := range pairs {
		at := -1
		if index == nil {
			at = slices.IndexFunc(kept, func(q Pair) bool { return value.Equal(q.Key.Value, p.Key.Value) })
		} else if i, ok := index.Get(p.Key.Value); ok {
			at = int(i.(value.Int))
		} else {
			_ = index.Set(p.Key.Value, value.Int(len(kept))) // scalars are hashable
		}
		if at < 0 {
			kept = append(kept, p)
		} else {
			key := *p.Key
			key.Value = kept[at].Key.Value // 1, 1.0 and true are one key
			kept[at] = Pair{&key, p.Value}
		}
	}
	return kept
}

// fail records the first problem.
func (b *builder) fail(span source.Span, format string, args ...any) {
	if b.failure == nil {
		b.failure = b.problem(span, fmt.Sprintf(format, args...))
	}
}
