package lsp

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"

	"dbtls/analysis/workspace"
	"dbtls/render/project"
)

func init() {
	onNotification(protocol.MethodWorkspaceDidChangeConfiguration, didChangeConfiguration)
}

const settingsSection = "dbtls"

// settings are those of docs/protocol.md. The zero value holds the defaults.
type settings struct {
	target, profile, profilesDir string
	vars                         yamlText
	incremental                  bool
	// dbtPath must not be used, nor any program run, when untrusted is set.
	dbtPath        string
	untrusted      bool
	clientCommands []string
}

func (s *settings) set(key string, value jsontext.Value) error {
	switch key {
	case "target":
		return assign(&s.target, value)
	case "profile":
		return assign(&s.profile, value)
	case "profilesDir":
		return assign(&s.profilesDir, value)
	case "vars":
		return assign(&s.vars, value)
	case "incremental":
		return assign(&s.incremental, value)
	case "dbtPath":
		return assign(&s.dbtPath, value)
	case "clientCommands":
		return assign(&s.clientCommands, value)
	case "trusted":
		var trusted *bool
		err := assign(&trusted, value)
		s.untrusted = err != nil || trusted != nil && !*trusted
		return err
	}
	return nil
}

func assign[T any](field *T, value jsontext.Value) error {
	if s := string(value); s == `""` || s == "{}" {
		value = nil
	}
	decoded, err := decode[T](value)
	if err == nil {
		*field = *decoded
	}
	return err
}

// yamlText is a string of YAML. It may be given as an object, whose JSON is YAML too.
type yamlText string

func (y *yamlText) UnmarshalJSON(raw []byte) error {
	switch value := jsontext.Value(slices.Clone(raw)); {
	case value.Kind() == '{':
		// This writes out escaped surrogate pairs, which YAML does not join.
		err := value.Format(jsontext.SpaceAfterColon(true))
		*y = yamlText(value)
		return err
	case string(raw) == "[]":
		return nil
	}
	return protocol.Unmarshal(raw, (*string)(y))
}

func didChangeConfiguration(s *server, p *protocol.DidChangeConfigurationParams) error {
	if p.Settings.Kind() == '{' {
		s.configure(p.Settings)
		return nil
	}
	if !given(given(s.state.client.Workspace).Configuration) {
		return nil
	}
	s.spawn(protocol.MethodWorkspaceConfiguration, func() error {
		var sections []jsontext.Value
		ask := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(settingsSection)}}}
		if err := s.call(s.ctx, protocol.MethodWorkspaceConfiguration, ask, &sections); err != nil || len(sections) == 0 {
			return err
		}
		s.configure(sections[0])
		return nil
	})
	return nil
}

func (s *server) configure(raw jsontext.Value) {
	s.change(func() {
		s.state.settings = s.changedSettings(raw)
		s.workspace.SetSettings(s.state.workspaceSettings())
	})
}

// changedSettings replaces the keys that an object names, and tells the user of those that it cannot read.
func (s *server) changedSettings(raw jsontext.Value) settings {
	changed := s.state.settings
	var keys map[string]jsontext.Value
	for raw.Kind() == '{' {
		keys = nil
		if protocol.Unmarshal(raw, &keys) != nil {
			break
		}
		raw = keys[settingsSection]
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if changed.set(key, keys[key]) != nil {
			s.spawn("settings", func() error {
				s.showMessage(protocol.MessageTypeWarning, fmt.Sprintf("The setting dbtls.%s has a value of the wrong type, and is ignored.", key))
				return nil
			})
		}
	}
	return changed
}

func (s state) workspaceSettings() workspace.Settings {
	c := s.settings
	return workspace.Settings{
		Options:     project.Options{Target: c.target, Profile: c.profile, ProfilesDir: s.resolve(c.profilesDir), Vars: string(c.vars)},
		Incremental: c.incremental,
	}
}

// resolve makes the path of a setting absolute. No shell has seen it, so a leading ~ is still there.
func (s state) resolve(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) || len(s.roots) == 0 {
		return path
	}
	return filepath.Join(s.roots[0], path)
}
