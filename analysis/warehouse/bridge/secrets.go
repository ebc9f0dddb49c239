package bridge

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"dbtls/render/adapter"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/value"
)

// mask is what dbt too prints in place of a secret.
const mask = "*****"

// secrets takes credentials out of what dbt says. dbt itself hides only the DBT_ENV_SECRET_ variables.
type secrets struct {
	// known matches the values of the profile's credentials and of secret variables. It may be nil.
	known       *regexp.Regexp
	maskedByDbt bool
}

var (
	envVarCall = regexp.MustCompile(`env_var\(\s*['"]([^'"]+)['"](?:\s*,\s*(?:default\s*=\s*)?['"]([^'"]*)['"])?`)
	// namesPlace matches a key that tells where a credential is.
	namesPlace = regexp.MustCompile(`(?i)(path|file|uri|url|endpoint)$`)
	// inText matches a credential in a URL or a connection string.
	inText = regexp.MustCompile(`(?i)(://[^/\s:@]*:)([^\s]+)(@)|((?:secret|token|password|pwd|_key|apikey|sig)\w*=)('[^']*'|"[^"]*"|[^\s&;'"]+)`)
	isWord = regexp.MustCompile(`^\w+$`)
)

func secretsOf(c *project.Config, environ []string) (s secrets) {
	var values []string
	env := map[string]string{}
	for _, pair := range environ {
		name, content, _ := strings.Cut(pair, "=")
		if env[name] = content; strings.HasPrefix(strings.ToUpper(name), "DBT_ENV_SECRET") {
			values, s.maskedByDbt = append(values, content), true
		}
	}
	profiles, _ := pyyaml.Parse(c.ProfilesFile) // The project has read it before.
	for _, credential := range credentials(profiles.Get(c.ProfileName).Get("outputs").Get(c.TargetName), false, env, 0) {
		// A password that is also the name of the user or the database is on show anyway.
		if !slices.ContainsFunc([]value.Value{c.Target.GetStr("user"), c.Database, c.Schema}, func(v value.Value) bool { return project.Text(v) == credential }) {
			values = append(values, credential)
		}
	}
	var patterns []string
	for _, v := range values {
		for _, line := range strings.FieldsFunc(strings.ToValidUTF8(v, "\n"), isLineEnd) {
			patterns = append(patterns, patternsOf(strings.TrimSpace(line))...)
		}
	}
	if len(patterns) > 0 {
		slices.SortFunc(patterns, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		s.known = regexp.MustCompile(strings.Join(patterns, "|"))
	}
	return s
}

// patternsOf matches a secret as it is, in a URL, and in Python's quotes. A short one counts only as a whole word.
func patternsOf(secret string) []string {
	switch {
	case secret == "":
		return nil
	case len(secret) < 8 && isWord.MatchString(secret):
		return []string{`\b` + secret + `\b`}
	}
	quoted := value.Repr(value.S(secret))
	return []string{regexp.QuoteMeta(secret), regexp.QuoteMeta(url.QueryEscape(secret)), regexp.QuoteMeta(quoted[1 : len(quoted)-1])}
}

// maxDepth is deeper than any real profile is nested.
const maxDepth = 16

// credentials returns the texts that a part of a profile has under secret keys, or in connection strings.
func credentials(n *pyyaml.Node, secret bool, env map[string]string, depth int) (found []string) {
	if n.IsNull() || depth > maxDepth {
		return nil
	}
	for _, pair := range n.Pairs {
		key := pair.Key.Text()
		found = append(found, credentials(pair.Value, adapter.IsSecretKey(key) && !namesPlace.MatchString(key), env, depth+1)...)
	}
	for _, item := range n.Items {
		found = append(found, credentials(item, secret, env, depth+1)...)
	}
	if _, isBool := n.Value.(value.Bool); n.Value == nil || isBool {
		return found
	}
	texts := []string{value.Str(n.Value)}
	for _, call := range envVarCall.FindAllStringSubmatch(texts[0], -1) {
		if texts = append(texts, env[call[1]], call[2]); adapter.IsSecretKey(call[1]) && !namesPlace.MatchString(call[1]) {
			found = append(found, env[call[1]])
		}
	}
	for _, t := range texts {
		for _, m := range inText.FindAllStringSubmatch(t, -1) {
			if inner := strings.Trim(m[2]+m[5], `'"`); !strings.HasPrefix(inner, "{") {
				found = append(found, inner)
			}
		}
	}
	if secret {
		found = append(found, texts...)
	}
	return found
}

func (s secrets) hide(text string) string {
	if s.known == nil {
		return text
	}
	return s.known.ReplaceAllLiteralString(text, mask)
}

// hideInMessage also hides what only looks like a credential, such as a token that a driver was given at login.
func (s secrets) hideInMessage(text string) string {
	return inText.ReplaceAllString(s.hide(text), "${1}${4}"+mask+"${3}")
}
