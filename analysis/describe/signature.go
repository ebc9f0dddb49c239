package describe

import (
	"slices"
	"strings"

	"dbtls/analysis/glossary"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Signature is how a macro, function, filter or test is called.
type Signature struct {
	Name       string
	Parameters []Parameter
	Doc        prose.Text
}

// Parameter is one parameter of a Signature.
type Parameter struct {
	// Default is its text in the definition, or empty.
	Name, Default string
	// Stars is 1 for the parameter that takes further arguments by position, and 2 for that by name.
	Stars             int
	Type, Description string
}

// String is the parameter as a definition writes it.
func (p Parameter) String() string {
	if p.Default != "" {
		return p.Name + "=" + p.Default
	}
	return strings.Repeat("*", p.Stars) + p.Name
}

// Doc is the parameter's type and description.
func (p Parameter) Doc() (t prose.Text) {
	if p.Type != "" {
		t.Linef("%s: %s", prose.Code(p.Name), p.Type)
	}
	t.Paragraphs(p.Description)
	return t
}

// Label returns the signature on one line, and the place of each parameter in it.
func (s *Signature) Label() (string, []source.Span) {
	var label strings.Builder
	label.WriteString(s.Name + "(")
	spans := make([]source.Span, len(s.Parameters))
	for i, p := range s.Parameters {
		if i > 0 {
			label.WriteString(", ")
		}
		spans[i].Start = label.Len()
		label.WriteString(p.String())
		spans[i].End = label.Len()
	}
	return label.String() + ")", spans
}

// Text is the signature with all that is said of it and its parameters.
func (s *Signature) Text() (t prose.Text) {
	label, _ := s.Label()
	t.Block("jinja", label)
	t.Append(s.Doc)
	for _, p := range s.Parameters {
		if p.Type != "" || p.Description != "" {
			addMember(&t, p.Name, p.Type, p.Description)
		}
	}
	return t
}

// Index returns the position of the parameter that takes an argument, or -1. The name is empty for one by position.
func (s *Signature) Index(position int, name string) int {
	if name != "" {
		if i := slices.IndexFunc(s.Parameters, func(p Parameter) bool { return p.Name == name && p.Stars == 0 }); i >= 0 {
			return i
		}
		return slices.IndexFunc(s.Parameters, func(p Parameter) bool { return p.Stars == 2 })
	}
	for i, p := range s.Parameters {
		if p.Stars == 1 || p.Stars == 0 && i == position {
			return i
		}
	}
	return -1
}

const maxDefaultBytes = 60

// Parameters returns a macro's parameters as its definition gives them.
func Parameters(f *source.File, def *syntax.Macro) []Parameter {
	parameters := make([]Parameter, 0, len(def.Params))
	for _, p := range def.Params {
		parameter := Parameter{Name: p.Name.Name}
		if p.Default != nil {
			parameter.Default = Written(f, p.Default)
		}
		parameters = append(parameters, parameter)
	}
	if def.Varargs {
		parameters = append(parameters, Parameter{Name: "varargs", Stars: 1})
	}
	if def.Kwargs {
		parameters = append(parameters, Parameter{Name: "kwargs", Stars: 2})
	}
	return parameters
}

// Written is the text of an expression on one short line.
func Written(f *source.File, e syntax.Expr) string {
	text := f.At(e.Extent()).Text()
	if len(text) <= maxDefaultBytes && !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return prose.OneLine(text, maxDefaultBytes)
}

// Macro returns the signature of a macro of dbt or of plain Jinja, or nil if something else is meant.
func Macro(v workspace.View, d *workspace.Document, m symbol.Meaning) *Signature {
	template, def := m.Definition()
	if def == nil {
		return nil
	}
	s := &Signature{Name: def.Name, Parameters: Parameters(template.File, def)}
	if m.Macro != nil {
		s.Name = m.Macro.Package + "." + m.Macro.Name
		s.addProperties(v, d.Project, m.Macro)
	}
	if s.Doc.IsEmpty() {
		s.Doc.Paragraphs(commentOn(template, def))
	}
	return s
}

func (s *Signature) addProperties(v workspace.View, p *dbt.Project, m *dbt.Macro) {
	if p.Config.Package(m.Package) == nil {
		s.Name = "dbt." + m.Name
		for _, term := range glossary.Find(m.Name, glossary.DbtMacros) {
			s.Doc.Own(term.Summary)
		}
	}
	for _, e := range p.EntriesNamed(v.Reader, "macros", m.Name) {
		if e.Package.Name != m.Package {
			continue
		}
		s.Doc.Paragraphs(p.Describe(v.Reader, e, e.Node.Get("description")))
		for _, arg := range e.Node.Get("arguments").List() {
			if i := slices.IndexFunc(s.Parameters, func(p Parameter) bool { return p.Name == arg.Get("name").Text() }); i >= 0 {
				s.Parameters[i].Type, s.Parameters[i].Description = arg.Get("type").Text(), p.Describe(v.Reader, e, arg.Get("description"))
			}
		}
	}
}

// commentOn returns the comment just above a definition, or else the one that opens its body.
func commentOn(t *syntax.Template, def *syntax.Macro) string {
	text := t.File.Text
	for _, comment := range t.Comments {
		var gap string
		switch {
		case comment.End <= def.Start:
			gap = text[comment.End:def.Start]
		case comment.Start >= def.Open.End:
			gap = text[def.Open.End:comment.Start]
		default:
			continue
		}
		if strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") <= 2 {
			return strings.Trim(strings.TrimSuffix(text[comment.Start+len("{#"):comment.End], "#}"), "-#+ \t\r\n")
		}
	}
	return ""
}

// OfTerm returns the signature of a built-in, or nil if it is not called.
func OfTerm(term glossary.Term) *Signature {
	if term.Signature == "" {
		return nil
	}
	s := &Signature{Name: term.Name}
	s.Doc.Own(term.Summary)
	// The name may be a word of the grammar.
	f := source.NewFile("", "f"+strings.TrimPrefix(term.Signature, term.Name))
	_, e := syntax.ParseExpr(f)
	if call, ok := e.(*syntax.Call); ok {
		for _, arg := range call.Args {
			p := Parameter{Name: Written(f, arg.Value), Stars: arg.Stars}
			if arg.Name != "" {
				p.Name, p.Default = arg.Name, p.Name
			}
			s.Parameters = append(s.Parameters, p)
		}
	}
	return s
}

// Callee returns the arguments of a call, filter or test at a cursor, and the signatures that it may have.
// The arguments are nil for any other node.
func Callee(v workspace.View, c *symbol.Cursor, n syntax.Node) (args *syntax.Arguments, signatures []*Signature) {
	var named syntax.Expr
	switch n := n.(type) {
	case *syntax.Call:
		args, named = &n.Arguments, n.Fn
		if s := Macro(v, c.Document, c.Meaning(v, n.Fn)); s != nil {
			return args, []*Signature{s}
		}
	case *syntax.Filter:
		args, named = &n.Arguments, n
	case *syntax.Test:
		args, named = &n.Arguments, n
	default:
		return nil, nil
	}
	for _, term := range termsOf(v, c, named) {
		if s := OfTerm(term); s != nil {
			signatures = append(signatures, s)
		}
	}
	return args, signatures
}
