package builtins

import (
	"maps"
	"slices"
	"strings"

	"dbtls/render/source"
	"dbtls/render/value"
)

// Refused is the code of an error that a template raises on purpose.
const Refused = "refused"

// raisers are the members of `exceptions` that stop a render. Those with a text have no message among their arguments.
var raisers = map[string]string{
	"raise_compiler_error":               "",
	"raise_database_error":               "",
	"raise_dependency_error":             "",
	"raise_fail_fast_error":              "",
	"raise_not_implemented":              "",
	"raise_cache_inconsistent":           "",
	"missing_config":                     "a required config is missing",
	"missing_materialization":            "the materialization does not exist",
	"missing_relation":                   "the relation does not exist",
	"relation_wrong_type":                "the relation has another type than expected",
	"raise_ambiguous_alias":              "two nodes have the same relation",
	"raise_ambiguous_catalog_match":      "two relations match the same node",
	"raise_dataclass_not_dict":           "a dict was expected",
	"raise_dep_not_found":                "a package is not installed",
	"raise_duplicate_patch_name":         "two YAML entries describe the same node",
	"raise_duplicate_resource_name":      "two nodes have the same name",
	"raise_invalid_property_yml_version": "the version of a YAML file is not valid",
	"raise_contract_error":               "the columns do not match the contract",
	"column_type_missing":                "a column of the contract has no data_type",
}

func exceptions() value.Value {
	all := value.NewDict()
	for _, name := range []string{"warn", "warn_snapshot_timestamp_data_types"} {
		all.SetStr(name, Seeing(name, func(value.Thread, value.Args) (value.Value, error) { return Nothing, nil }))
	}
	for _, name := range slices.Sorted(maps.Keys(raisers)) {
		message := raisers[name]
		all.SetStr(name, Seeing(name, func(t value.Thread, args value.Args) (value.Value, error) {
			// After a guess the real render may never come here, and the rest of the SQL is worth more than the error.
			if guesser, ok := t.(interface{ Guessed() bool }); ok && guesser.Guessed() {
				return Nothing, nil
			}
			problem := &source.Problem{Code: Refused, Message: message}
			if given := args.Get(0, "msg"); message == "" && given != nil {
				problem.Message = strings.TrimSpace(value.Str(given))
			}
			if problem.Message == "" {
				problem.Message = "the template calls exceptions." + name
			}
			return nil, problem
		}))
	}
	return all
}

// validators is `validation.any`: a subscript of it gives a function for config.get to call.
type validators struct{}

func validation() value.Value {
	return &value.Object{TypeName: "AttrDict", Attrs: map[string]value.Value{"any": validators{}}}
}

func (validators) Type() string { return "function" }

func (validators) Item(value.Thread, value.Value) (value.Value, error) {
	return Seeing("validator", func(value.Thread, value.Args) (value.Value, error) { return value.None, nil }), nil
}

func (v validators) Call(t value.Thread, _ value.Args) (value.Value, error) { return v.Item(t, nil) }
