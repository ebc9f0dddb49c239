package adapter

import (
	"cmp"
	"strconv"

	"dbtls/render/value"
)

// Address is all that a warehouse needs to find a relation. A part that is absent is empty.
type Address struct {
	Database, Schema, Identifier string
	Quoting, Include             Policy
}

// Address returns the address of a relation that has no unknown part.
func (r *Relation) Address() Address {
	part := func(v value.Value) string {
		s, _ := value.AsString(v)
		return s.Text
	}
	return Address{part(r.Database()), part(r.Schema()), part(r.Identifier()), r.quoting, r.include}
}

// ColumnReport is the fields of a column that dbt made, each as Python prints it. An absent one is empty.
type ColumnReport struct {
	Name      string `json:"name"`
	Dtype     string `json:"dtype"`
	DataType  string `json:"data_type"`
	Size      string `json:"char_size"`
	Precision string `json:"numeric_precision"`
	Scale     string `json:"numeric_scale"`
	Mode      string `json:"mode"`
	Collation string `json:"collation"`
}

// ReportedColumn returns the column that dbt reported.
func (a *Adapter) ReportedColumn(report ColumnReport) *Column {
	number := func(text string) value.Value {
		if n, err := strconv.Atoi(text); err == nil {
			return value.Int(n)
		}
		return value.None
	}
	c := a.plainColumn(report.Name, report.Dtype)
	c.size, c.precision, c.scale = number(report.Size), number(report.Precision), number(report.Scale)
	c.mode, c.collation, c.reported = cmp.Or(report.Mode, c.mode), report.Collation, report.DataType
	return c
}

// IsSecretKey reports whether a key of a profile names a credential.
func IsSecretKey(key string) bool { return secretKey.MatchString(key) }
