package builtins

import (
	"fmt"
	"runtime"
	"strings"

	"dbtls/render/result"
	"dbtls/render/source"
	"dbtls/render/value"
)

// secretPrefix begins the names of the variables that dbt keeps out of everything but profiles and package lists.
const secretPrefix = "DBT_ENV_SECRET_"

// Env is the environment that dbt would run in. It never holds the value of a secret.
type Env map[string]string

// NewEnv returns the environment of NAME=value pairs, as os.Environ gives them.
func NewEnv(pairs []string) Env {
	env := Env{}
	for _, pair := range pairs {
		if name, text, ok := strings.Cut(pair, "="); ok && name != "" {
			env.Default(name, text)
		}
	}
	return env
}

// Default sets a variable unless it is set.
func (e Env) Default(name, text string) {
	name = canonical(name)
	if _, isSet := e[name]; isSet {
		return
	}
	if strings.HasPrefix(name, secretPrefix) {
		text = ""
	}
	e[name] = text
}

// Get returns a variable's value, or the empty string.
func (e Env) Get(name string) string { return e[canonical(name)] }

func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// Call is dbt's env_var. For a variable that is not set it returns an unknown beside the problem.
// A secret is an unknown where it is allowed, and an error elsewhere.
func (e Env) Call(t value.Thread, args value.Args, allowSecrets bool) (value.Value, *source.Problem, error) {
	var name string
	var fallback value.Value
	if err := value.Unpack("env_var", args, "var", &name, "default??", &fallback); err != nil {
		if u := args.Unknown(); u != nil {
			return value.UnknownCall(t, "env_var", args, u), nil, nil
		}
		return nil, nil, err
	}
	text, isSet := e[canonical(name)]
	secret := strings.HasPrefix(canonical(name), secretPrefix)
	switch {
	case secret && !allowSecrets:
		return nil, nil, &source.Problem{Code: "render-error", Name: name,
			Message: fmt.Sprintf("%s is a secret, which dbt allows only in profiles.yml and packages.yml", name)}
	case secret && isSet:
		return t.Unknown("<"+name+">", name+" is a secret, and is never shown"), nil, nil
	case isSet:
		return value.S(text), nil, nil
	case fallback != nil:
		return fallback, nil, nil
	}
	reason := fmt.Sprintf("the environment variable %s is not set", name)
	problem := &source.Problem{At: t.Site(), Code: result.MissingEnvVar, Name: name,
		Message: reason + ": set it, put it in .env, or give env_var a default"}
	return t.Unknown("<"+name+">", reason), problem, nil
}
