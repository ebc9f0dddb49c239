package adapter

import (
	"regexp"

	"dbtls/render/value"
)

// Some fields that dbt exposes are free-form, such as DuckDB's path and settings, and can carry credentials.
var (
	secretKey  = regexp.MustCompile(`(?i)secret|token|passw|passphrase|pwd|credential|connection_string|authorization|key($|[_.-])|(^|[_.-])pass$`)
	secretText = regexp.MustCompile(`(?i)(secret|token|password|pwd|key|sig)\w*\s*=|://[^/\s]*:[^\s]*@`)
)

// maxProfileDepth is deeper than any real setting is nested.
const maxProfileDepth = 16

// withoutSecrets copies a field of a profile, with an unknown in place of each credential.
func withoutSecrets(v value.Value, depth int) value.Value {
	if depth > maxProfileDepth {
		return hidden()
	}
	switch v := v.(type) {
	case value.String:
		if secretText.MatchString(v.Text) {
			return hidden()
		}
	case *value.Unknown:
		if secretText.MatchString(v.Shown.Text) {
			return hidden()
		}
	case *value.List:
		items := make([]value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = withoutSecrets(item, depth+1)
		}
		return value.NewList(items...)
	case *value.Dict:
		clean := value.NewDict()
		for key, item := range v.All() {
			name := value.Str(key)
			if item != value.None && secretKey.MatchString(name) {
				item = hidden()
			}
			clean.SetStr(name, withoutSecrets(item, depth+1))
		}
		return clean
	}
	return v
}

func hidden() value.Value {
	return value.NewUnknown(nil, "<secret>", "this part of the profile may hold a credential, which dbtls never shows")
}
