package syntax

import "strings"

// Inspect calls visit for n and, for as long as visit returns true, for what lies in it, in the order of the text.
func Inspect(n Node, visit func(Node) bool) {
	var step func(Node)
	step = func(n Node) {
		if visit(n) {
			Children(n, step)
		}
	}
	step(n)
}

// PathAt returns the nodes that a cursor touches, from the template to the innermost.
// Between two nodes it takes the later one, unless the cursor ends a tag that is still being typed.
func PathAt(t *Template, offset int) []Node {
	path := []Node{t}
	for {
		var found Node
		Children(path[len(path)-1], func(n Node) {
			_, isStmt := n.(Stmt)
			if n.Extent().Touches(offset) && (!isStmt || !endsOpen(found)) {
				found = n
			}
		})
		if found == nil {
			return path
		}
		path = append(path, found)
	}
}

// Innermost returns the last node of a path that has the type, or the type's zero value.
func Innermost[T Node](path []Node) (found T) {
	for _, n := range path {
		if t, ok := n.(T); ok {
			found = t
		}
	}
	return found
}

// endsOpen reports whether a node that a statement follows at once is the end of an unclosed tag.
func endsOpen(n Node) bool {
	s, ok := n.(Stmt)
	if !ok {
		return n != nil
	}
	tags := s.Tags()
	return len(tags) > 0 && !tags[len(tags)-1].Closed
}

// Children calls visit for each node directly in n, in the order of the text.
func Children(n Node, visit func(Node)) {
	exprs := func(list ...Expr) {
		for _, e := range list {
			if e != nil {
				visit(e)
			}
		}
	}
	switch n := n.(type) {
	case *Template:
		each(n.Body, visit)
	case *Raw:
		each(n.Body, visit)
	case *Output:
		exprs(n.Value)
	case *Print:
		exprs(n.Values...)
	case *Do:
		exprs(n.Value)
	case *If:
		each(n.Branches, visit)
	case *Branch:
		exprs(n.Cond)
		each(n.Body, visit)
	case *For:
		exprs(n.Target, n.Iter, n.Cond)
		each(n.Body, visit)
		each(n.Else, visit)
	case *Set:
		exprs(n.Target, n.Value)
	case *SetBlock:
		exprs(n.Target)
		if n.Filter != nil {
			visit(n.Filter)
		}
		each(n.Body, visit)
	case *With:
		for i := range n.Targets {
			exprs(n.Targets[i], n.Values[i])
		}
		each(n.Body, visit)
	case *FilterBlock:
		visit(n.Filter)
		each(n.Body, visit)
	case *Autoescape:
		exprs(n.Value)
		each(n.Body, visit)
	case *Macro:
		each(n.Params, visit)
		each(n.Settings, visit)
		each(n.Body, visit)
	case *Param:
		exprs(n.Name, n.Default)
	case *CallBlock:
		each(n.Params, visit)
		exprs(n.Call)
		each(n.Body, visit)
	case *Block:
		each(n.Body, visit)
	case *Extends:
		exprs(n.Template)
	case *Include:
		exprs(n.Template)
	case *Import:
		exprs(n.Template, n.Target)
	case *FromImport:
		exprs(n.Template)
		each(n.Names, visit)
	case *Imported:
		visit(n.Target)
	case *List:
		exprs(n.Items...)
	case *Tuple:
		exprs(n.Items...)
	case *Dict:
		for _, p := range n.Pairs {
			exprs(p.Key, p.Value)
		}
	case *Paren:
		exprs(n.X)
	case *Attr:
		exprs(n.X)
	case *Index:
		exprs(n.X, n.Key)
	case *Slice:
		exprs(n.Low, n.High, n.Step)
	case *Call:
		exprs(n.Fn)
		each(n.Args, visit)
	case *Arg:
		exprs(n.Value)
	case *Filter:
		exprs(n.X)
		each(n.Args, visit)
	case *Test:
		exprs(n.X)
		each(n.Args, visit)
	case *Unary:
		exprs(n.X)
	case *Binary:
		exprs(n.X, n.Y)
	case *Logical:
		exprs(n.X, n.Y)
	case *Concat:
		exprs(n.Parts...)
	case *Compare:
		exprs(n.Operands...)
	case *Cond:
		exprs(n.Then, n.Cond, n.Else)
	}
}

func each[N Node](nodes []N, visit func(Node)) {
	for _, n := range nodes {
		visit(n)
	}
}

// Reads reports whether the first mention of a name in the statements, whose text is given, is a use.
// That is how Jinja decides to provide loop, caller, varargs, kwargs, self and super. Named blocks do not count.
func Reads(body []Stmt, text, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	var first *Name
	for _, s := range body {
		Inspect(s, func(n Node) bool {
			if mention, ok := n.(*Name); ok && first == nil && mention.Name == name {
				first = mention
			}
			_, isBlock := n.(*Block)
			return first == nil && !isBlock
		})
	}
	return first != nil && !first.Binds
}
