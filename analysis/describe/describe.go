// Package describe says what a name is, in the same words for hover, completion and signature help.
package describe

import (
	"dbtls/analysis/glossary"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

const (
	maxColumns    = 30
	maxValueBytes = 300
)

// Name describes the name at a cursor. The text is empty if there is none, or nothing to say of it.
func Name(v workspace.View, c *symbol.Cursor) (t prose.Text) {
	o := c.Name
	if o == nil {
		return t
	}
	m := symbol.Resolve(v, c.Document, o)
	switch {
	case o.Kind == symbol.Argument && o.Owner == "config" && o.Local == nil:
		return Terms(glossary.Find(o.Name, ConfigGroups(v, c)...))
	case o.Kind == symbol.Argument:
		return parameterOf(Macro(v, c.Document, symbol.Callee(v, c.Document, o)), o.Name)
	case m.Kind == symbol.Variable && m.Local.Binder == symbol.ByParameter && c.Document.Project != nil && m.Local.Def != nil:
		if definition := c.Index.At(m.Local.Def.NameSpan.Start); definition != nil {
			if s := Macro(v, c.Document, symbol.Resolve(v, c.Document, definition)); s != nil && s.Index(-1, o.Name) >= 0 {
				return s.Parameters[s.Index(-1, o.Name)].Doc()
			}
		}
	}
	if t = Meaning(v, c.Document, m); t.IsEmpty() {
		if e, ok := c.Up(0).(syntax.Expr); ok {
			t = Terms(termsOf(v, c, e))
			t.Append(fieldValue(v, c, e))
		}
	}
	return t
}

func parameterOf(s *Signature, name string) (t prose.Text) {
	if s != nil {
		if i := s.Index(-1, name); i >= 0 {
			t.Linef("%s · parameter of %s", prose.Code(s.Parameters[i].String()), s.Name)
			t.Append(s.Parameters[i].Doc())
		}
	}
	return t
}

// fieldValue gives the value of a field of `target`, which holds no secrets.
func fieldValue(v workspace.View, c *symbol.Cursor, e syntax.Expr) (t prose.Text) {
	if attr, ok := e.(*syntax.Attr); ok && ShapeOf(v, c, attr.X).Group == "target" {
		config := c.Document.Project.Config
		if field := config.Target.GetStr(attr.Name); field != nil && config.StandIn {
			t.Linef("It is %s on the stand-in target.", Value(field))
		} else if field != nil {
			t.Linef("It is %s on the target %s.", Value(field), config.TargetName)
		}
	}
	return t
}

// Meaning describes what a name in a document stands for. The text is empty for a variable, whose values
// only a render knows, and for a built-in, which Terms describes.
func Meaning(v workspace.View, d *workspace.Document, m symbol.Meaning) (t prose.Text) {
	if s := Macro(v, d, m); s != nil {
		return s.Text()
	}
	switch m.Kind {
	case symbol.Node, symbol.Function:
		t = Node(v, m.Node)
		t.Append(properties(m.Node.Description(v.Reader), m.Node.Columns(v.Reader)))
	case symbol.Table:
		t = Table(v, m.Source)
		t.Append(properties(m.Source.Description(v.Reader), m.Source.Columns(v.Reader)))
	case symbol.Source:
		for _, e := range d.Project.EntriesNamed(v.Reader, "sources", m.Name) {
			t.Linef("%s · source · tables: %d", prose.Strong(m.Name), len(e.Node.Get("tables").List()))
			t.Paragraphs(d.Project.Describe(v.Reader, e, e.Node.Get("description")))
		}
	case symbol.Package:
		t.Linef("%s · package · macros: %d", prose.Strong(m.Name), len(d.Project.Macros(v.Reader).In(m.Name)))
	case symbol.Doc:
		t.Linef("%s · docs block of %s", prose.Strong(m.Doc.Name), m.Doc.Package)
		t.Paragraphs(m.Doc.Text)
	case symbol.Var:
		t = Var(d.Project, d.Package.Name, m.Name, false)
	case symbol.EnvVar:
		// The value stays out: any variable may hold a password.
		if _, isSet := d.Project.Config.Env[m.Name]; isSet {
			t.Linef("%s is set in the environment of dbtls", prose.Strong(m.Name))
		} else {
			t.Linef("%s is not set in the environment of dbtls", prose.Strong(m.Name))
		}
	default:
	}
	return t
}

// Node is one line on how and where a node is built.
func Node(v workspace.View, n *dbt.Node) (t prose.Text) {
	parsed, kind := n.Parsed(v.Reader), n.Kind
	if n.Kind == dbt.Model {
		kind = parsed.Materialized
	}
	if !parsed.Enabled {
		kind += ", disabled"
	}
	if parsed.Ephemeral() {
		t.Linef("%s · %s · compiled into a CTE", prose.Strong(n.Label()), kind)
	} else {
		t.Linef("%s · %s · %s", prose.Strong(n.Label()), kind, prose.Code(value.Str(parsed.Relation)))
	}
	return t
}

// Table is one line on where a source's table is.
func Table(v workspace.View, s *dbt.Source) (t prose.Text) {
	t.Linef("%s · source · %s", prose.Strong(s.Label()), prose.Code(value.Str(s.Relation(v.Reader))))
	return t
}

// properties is what YAML says of a node or table.
func properties(description string, columns []dbt.Column) (t prose.Text) {
	t.Paragraphs(description)
	for _, column := range columns[:min(len(columns), maxColumns)] {
		addMember(&t, column.Name, column.Type, column.Description)
	}
	if len(columns) > maxColumns {
		t.Itemf("and %d more columns", len(columns)-maxColumns)
	}
	return t
}

// addMember lists a column or an argument.
func addMember(t *prose.Text, name, kind, description string) {
	if kind != "" {
		kind = " " + kind
	}
	if description != "" {
		description = ": " + prose.OneLine(description, 160)
	}
	t.Itemf("%s%s%s", prose.Code(name), kind, description)
}

// Var gives the value and origin of a var, as the nodes of a package see it.
func Var(p *dbt.Project, pkg, name string, hasDefault bool) (t prose.Text) {
	switch v, isSet := p.Vars(pkg)[name]; {
	case isSet:
		t.Linef("var %s is %s, from %s", prose.Strong(name), Value(v.Value), v.Origin)
	case hasDefault:
		t.Linef("var %s is not set, so its default applies", prose.Strong(name))
	default:
		t.Linef("var %s is not set", prose.Strong(name))
	}
	return t
}

// Value is a value as a template would write it, cut short if it is long.
func Value(v value.Value) prose.Code { return prose.Code(value.Abbreviate(v, maxValueBytes)) }

// Terms describes a built-in name, in each of its forms.
func Terms(terms []glossary.Term) (t prose.Text) {
	for _, term := range terms {
		if term.Signature != "" {
			t.Block("jinja", term.Signature)
		} else {
			t.Block("jinja", term.Name)
		}
		t.Own(term.Summary)
		for _, v := range term.Values {
			t.Itemf("%s", prose.Code(v))
		}
	}
	return t
}
