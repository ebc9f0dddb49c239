package plain

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"dbtls/render/pyjson"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
)

type jsonKey struct{}

type parsedJSON struct {
	node    *pyyaml.Node
	problem *source.Problem
}

// parseJSON reads a JSON file into nodes with spans. YAML 1.1 cannot stand in: it reads 1e3 as text, and refuses tabs.
func parseJSON(f *source.File) (*pyyaml.Node, *source.Problem) {
	parsed := source.Derive(f, jsonKey{}, func() parsedJSON {
		if strings.TrimSpace(f.Text) == "" {
			return parsedJSON{}
		}
		decoder := jsontext.NewDecoder(strings.NewReader(f.Text), jsontext.AllowDuplicateNames(true))
		node, err := readNode(decoder, f.Text)
		if err == nil && strings.TrimSpace(f.Text[node.Span.End:]) != "" {
			err = errors.New("text follows the value")
		}
		if err == nil {
			return parsedJSON{node: node}
		}
		at := int(decoder.InputOffset())
		if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			at, err = min(int(e.ByteOffset), len(f.Text)), e.Err
		}
		return parsedJSON{problem: &source.Problem{At: f.At(source.Span{Start: at, End: at}), Code: problemCode, Message: "this is not JSON: " + err.Error()}}
	})
	return parsed.node, parsed.problem
}

func readNode(decoder *jsontext.Decoder, text string) (*pyyaml.Node, error) {
	kind := decoder.PeekKind()
	if kind != '{' && kind != '[' {
		raw, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		node := &pyyaml.Node{Span: source.Span{Start: end - len(raw), End: end}, Children: pyyaml.NoChildren}
		if node.Inner = node.Span; kind == '"' {
			node.Inner = source.Span{Start: node.Span.Start + 1, End: end - 1}
		}
		node.Value, err = pyjson.Loads(text[node.Span.Start:end])
		return node, err
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	node := &pyyaml.Node{Kind: pyyaml.Sequence, Span: source.Span{Start: int(decoder.InputOffset()) - 1}, Children: &pyyaml.Children{}}
	for next := decoder.PeekKind(); next != '}' && next != ']'; next = decoder.PeekKind() {
		item, err := readNode(decoder, text)
		if err != nil {
			return nil, err
		}
		node.Items = append(node.Items, item)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	if node.Span.End = int(decoder.InputOffset()); kind == '{' {
		for i := 0; i+1 < len(node.Items); i += 2 {
			node.Pairs = append(node.Pairs, pyyaml.Pair{Key: node.Items[i], Value: node.Items[i+1]})
		}
		node.Kind, node.Items = pyyaml.Mapping, nil
	}
	return node, nil
}
