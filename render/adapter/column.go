package adapter

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dbtls/render/value"
)

// Column is dbt's description of one column. It never changes.
type Column struct {
	adapter *Adapter
	name    string
	// dtype is the type without its size. It is empty if untyped is set, and so not known.
	dtype   string
	untyped bool
	// size, precision and scale are numbers or None.
	size, precision, scale value.Value
	mode, collation        string
	// reported is the whole type as dbt spelled it, for a column that came from the warehouse.
	reported string
}

// columnRules say how an adapter classifies and spells the types of columns. Types are in lower case.
type columnRules struct {
	// class is the Python class, and extraRepr what its repr adds to the common fields.
	class, extraRepr string
	// members are attributes beyond the common ones.
	members words
	// labels translate dbt's generic names of types, unless untranslated is set.
	labels                  map[string]string
	untranslated, lowerCase bool

	strings, integers, numerics, floats words
	// stringType spells every string type, with stringSize when none is given.
	stringType string
	stringSize int
	// zeroSized is the string type of size zero, where that is special.
	zeroSized string
	// unsized types print as they are when they have no size, and then hold unsizedSize characters.
	unsized     words
	unsizedSize int
	// numericType, if set, spells every numeric type.
	numericType string
	// spellings replace whole types, and spellsArrays the element types of arrays too.
	spellings    map[string]string
	spellsArrays bool
	// sizeless tells that a data type never shows a size, and hasMode that a column has a mode instead of one.
	sizeless, hasMode bool
	// Brackets hold no size in types that start with one of keptWhole, or with none of onlySized.
	keptWhole, onlySized words
	// literal is the pattern of a typed literal.
	literal string
}

// NewColumn returns a column as the warehouse describes it, with a type such as "varchar(20)".
// With an empty type, whatever a template asks about the type is unknown.
func (a *Adapter) NewColumn(name, dataType string) *Column {
	c, err := a.describedColumn(name, dataType)
	if err != nil || a.column.sizeless {
		c = a.plainColumn(name, dataType)
	}
	c.untyped = dataType == ""
	return c
}

func (a *Adapter) plainColumn(name, dtype string) *Column {
	return &Column{adapter: a, name: name, dtype: dtype, size: value.None, precision: value.None, scale: value.None, mode: "NULLABLE"}
}

var (
	sizedType = regexp.MustCompile(`^([^(]+)(?:\(([^)]+)\)([\w ]*))?`)
	collation = regexp.MustCompile(`(?i)\s*collate\s+'([^']+)'(\s*rtrim)?`)
)

// describedColumn splits a type into its name and its size, or its precision and scale.
func (a *Adapter) describedColumn(name, dataType string) (*Column, error) {
	rules, c := &a.column, a.plainColumn(name, dataType)
	if c.startsWith(rules.keptWhole...) || rules.onlySized != nil && !c.startsWith(rules.onlySized...) {
		return c, nil
	}
	if m := collation.FindStringSubmatch(dataType); m != nil && rules.members.has("collation") {
		c.collation, dataType = m[1], strings.Replace(dataType, m[0], "", 1)
	}
	m := sizedType.FindStringSubmatch(dataType)
	if m == nil {
		return nil, refuse("'%s' is not a data type", dataType)
	}
	if c.dtype = m[1]; rules.onlySized != nil {
		c.dtype += m[3]
	}
	var numbers []value.Value
	for field := range strings.FieldsFuncSeq(m[2], func(r rune) bool { return r == ',' }) {
		n, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil {
			return nil, refuse("the size in the data type '%s' is not a whole number", dataType)
		}
		numbers = append(numbers, value.Int(n))
	}
	switch len(numbers) {
	case 1:
		c.size = numbers[0]
	case 2:
		c.precision, c.scale = numbers[0], numbers[1]
	}
	return c, nil
}

func (c *Column) is(types words) bool { return types.has(strings.ToLower(c.dtype)) }

func (c *Column) startsWith(prefixes ...string) bool {
	dtype := strings.ToLower(c.dtype)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(dtype, prefix) })
}

var arrayType = regexp.MustCompile(`^array[<(](.*)[>)]$`)

// maxTypeDepth is deeper than real arrays and structs are nested.
const maxTypeDepth = 32

// dataType spells the type with its size.
func (c *Column) dataType() string {
	if c.reported != "" {
		return c.reported
	}
	rules := &c.adapter.column
	if rules.spellsArrays {
		element, depth := *c, 0
		for ; depth < maxTypeDepth && arrayType.MatchString(element.dtype); depth++ {
			element.dtype = element.dtype[len("array<") : len(element.dtype)-1]
		}
		return strings.Repeat("array(", depth) + element.scalarType() + strings.Repeat(")", depth)
	}
	if !rules.hasMode {
		return c.scalarType()
	}
	dtype := c.dtype
	if strings.EqualFold(dtype, "record") {
		dtype = "STRUCT<>"
	}
	if strings.EqualFold(c.mode, "repeated") {
		return "ARRAY<" + dtype + ">"
	}
	return dtype
}

func (c *Column) scalarType() string {
	rules := &c.adapter.column
	switch spelling, respelled := rules.spellings[strings.ToLower(c.dtype)]; {
	case respelled:
		return spelling
	case rules.lowerCase:
		return rules.translate(c.dtype)
	case rules.sizeless, c.is(rules.unsized) && (c.size == value.None || c.is(words{"text"})):
		return c.dtype
	case c.is(rules.strings):
		return rules.spellString(value.Int(c.stringSize()))
	case c.is(rules.numerics):
		return rules.spellNumeric(c.dtype, c.precision, c.scale)
	}
	return c.dtype
}

func (c *Column) stringSize() int {
	rules := &c.adapter.column
	if size, ok := value.AsInt(c.size); ok && c.dtype != "text" {
		return size
	}
	if c.is(rules.unsized) {
		return cmp.Or(rules.unsizedSize, rules.stringSize)
	}
	return rules.stringSize
}

func (rules *columnRules) translate(dtype string) string {
	if label, ok := rules.labels[strings.ToUpper(dtype)]; ok && !rules.untranslated {
		dtype = label
	}
	if rules.lowerCase {
		return strings.ToLower(dtype)
	}
	return dtype
}

func (rules *columnRules) spellString(size value.Value) string {
	if n, ok := value.AsInt(size); ok && n <= 0 && rules.zeroSized != "" {
		return rules.zeroSized
	}
	return rules.stringType + "(" + value.Str(size) + ")"
}

func (rules *columnRules) spellNumeric(dtype string, precision, scale value.Value) string {
	if dtype = cmp.Or(rules.numericType, dtype); rules.hasMode || precision == value.None || scale == value.None {
		return dtype
	}
	return dtype + "(" + value.Str(precision) + "," + value.Str(scale) + ")"
}

// fields returns the members of a type written as STRUCT(a INTEGER, b TEXT).
func (c *Column) fields() []*Column {
	if c.adapter.column.hasMode || !c.startsWith("struct(") {
		return nil
	}
	var fields []*Column
	start, depth := len("struct("), 0
	for i := start; i < len(c.dtype) && depth >= 0; i++ {
		switch c.dtype[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || depth == 0 && c.dtype[i] == ',' {
			name, dtype, _ := strings.Cut(strings.TrimSpace(c.dtype[start:i]), " ")
			fields, start = append(fields, c.adapter.plainColumn(name, dtype)), i+1
		}
	}
	return fields
}

// leaves appends the column, or the innermost members of a struct under dotted names.
func (c *Column) leaves(found []*Column, depth int) []*Column {
	fields := c.fields()
	if fields == nil || depth == maxTypeDepth {
		return append(found, c)
	}
	for _, field := range fields {
		field.name = c.name + "." + field.name
		found = field.leaves(found, depth+1)
	}
	return found
}

// Type implements value.Value.
func (c *Column) Type() string { return c.adapter.column.class }

// Key implements value.Equatable.
func (c *Column) Key() string { return c.Repr() }

// Str implements value.Printable.
func (c *Column) Str() string { return c.Repr() }

// Repr implements value.Printable.
func (c *Column) Repr() string {
	rules := &c.adapter.column
	switch {
	case rules.hasMode:
		return fmt.Sprintf("<%s %s (%s, %s)>", rules.class, c.name, c.dataType(), c.mode)
	case rules.sizeless:
		return fmt.Sprintf("<%s %s (%s)>", rules.class, c.name, c.dataType())
	}
	return fmt.Sprintf("%s(column=%s, dtype=%s, char_size=%s, numeric_precision=%s, numeric_scale=%s%s)", rules.class,
		value.Repr(value.S(c.name)), value.Repr(value.S(c.dtype)), value.Repr(c.size), value.Repr(c.precision), value.Repr(c.scale), rules.extraRepr)
}
