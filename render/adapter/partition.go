package adapter

import (
	"strings"

	"dbtls/render/value"
)

// partition is BigQuery's `partition_by` config, as adapter.parse_partition_by gives it.
type partition struct{ config *value.Dict }

func parsePartition(raw value.Value) (value.Value, error) {
	if raw == value.None {
		return raw, nil
	}
	if u := value.FindUnknown(raw); u != nil {
		return value.NewUnknown(nil, "<partition_by>", u.Reason), nil
	}
	given, _ := raw.(*value.Dict)
	if textOf(given.GetStr("field")) == "" {
		return nil, refuse("partition_by must be a dict with a field, such as {'field': 'day', 'data_type': 'date'}")
	}
	config := value.NewDict()
	for name, v := range (named{
		"field": nil, "data_type": value.S("date"), "granularity": value.S("day"),
		"range": value.None, "time_ingestion_partitioning": no, "copy_partitions": no,
	}) {
		if set := given.GetStr(name); set != nil {
			v = set
		}
		if text, ok := value.AsString(v); ok {
			v = value.S(strings.ToLower(text.Text))
		}
		config.SetStr(name, v)
	}
	return &partition{config}, nil
}

func (*partition) Type() string { return "PartitionConfig" }

func (p *partition) text(name string) string { return textOf(p.config.GetStr(name)) }

func (p *partition) byIngestion() bool {
	return value.Truth(p.config.GetStr("time_ingestion_partitioning"))
}

// truncated tells whether the partitions are coarser than the column's values.
func (p *partition) truncated() bool {
	dataType := p.text("data_type")
	return dataType != "int64" && (dataType != "date" || p.text("granularity") != "day")
}

func (p *partition) pseudoColumn() string {
	if p.text("data_type") == "date" {
		return "_PARTITIONDATE"
	}
	return "_PARTITIONTIME"
}

func (p *partition) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "render", "render_wrapped":
		return unary(name, "alias??", func(alias string) (value.Value, error) { return p.render(alias, name != "render"), nil }), nil
	case "data_type_should_be_truncated":
		return returning(name, value.Bool(p.truncated())), nil
	case "time_partitioning_field":
		return returning(name, value.S(p.pseudoColumn())), nil
	case "insertable_time_partitioning_field":
		return returning(name, value.S("_PARTITIONTIME")), nil
	case "data_type_for_partition":
		if p.byIngestion() && p.text("data_type") != "date" {
			return returning(name, value.S("timestamp")), nil
		}
		return returning(name, p.config.GetStr("data_type")), nil
	case "reject_partition_field_column":
		return Opaque(name), nil
	}
	return p.config.GetStr(name), nil
}

// render spells the partition that a row belongs to. Wrapped, it is comparable with a list of partitions.
func (p *partition) render(alias string, wrapped bool) value.Value {
	column := p.text("field")
	if p.byIngestion() {
		column = p.pseudoColumn()
	}
	if alias != "" {
		column = alias + "." + column
	}
	dataType := p.text("data_type")
	buckets, hasRange := p.config.GetStr("range").(*value.Dict)
	switch {
	case p.truncated():
		return value.S(dataType + "_trunc(" + column + ", " + p.text("granularity") + ")")
	case wrapped && dataType == "int64" && hasRange:
		return fill("({column} - MOD({column} - {start}, {interval}))", named{
			"column": value.S(column), "start": orNone(buckets.GetStr("start")), "interval": orNone(buckets.GetStr("interval")),
		})
	case wrapped && dataType == "date" && !p.byIngestion():
		return value.S("date(" + column + ")")
	}
	return value.S(column)
}
