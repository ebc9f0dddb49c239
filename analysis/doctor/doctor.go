// Package doctor reports what was found for a project, and from where.
package doctor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/workspace"
	"dbtls/render/adapter/macros"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/source"
)

// Report describes a project in plain text. It renders every node, to find the variables that are missing.
// The project may be nil. The program is the dbt that the user chose, if any: it is not run.
func Report(v workspace.View, p *dbt.Project, program string) string {
	if p == nil {
		return "No dbt_project.yml was found in, above or below " + strings.Join(v.Roots(), ", ") + ".\nSQL files there are read as plain Jinja.\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	rows := func(title string, lines ...string) {
		for _, line := range lines {
			_, _ = fmt.Fprintf(table, "%s\t%s\n", title, line) // A strings.Builder never fails.
			title = ""
		}
	}
	c := p.Config
	rows("Project", c.Root.Name+", in "+c.Root.Dir)
	if c.StandIn {
		rows("Profile", "none: "+c.StandInReason)
		rows("Target", c.TargetName+", a stand-in: relations have made-up names, and the SQL dialect is not known")
	} else {
		rows("Profile", c.ProfileName+", in "+c.ProfilesFile.Path)
		rows("Target", c.TargetName+others(c.TargetName, slices.Concat(c.Targets, c.ForeignTargets)))
		rows("Adapter", c.Adapter.Type+map[bool]string{false: ", whose quoting is taken to be dbt's default"}[c.Adapter.Known])
	}
	rows("dbt's macros", macroOrigin(p.Builtin))
	if found, err := bridge.Program(program, c.Root.Dir, v.Environ()); err == nil {
		rows("dbt program", found+", run only when you ask the warehouse")
	} else {
		rows("dbt program", "none, so the warehouse cannot be asked; "+err.Error())
	}
	if c.EnvFile != nil {
		rows("Environment", c.EnvFile.Path)
	}
	var packages []string
	for _, pkg := range c.Packages[1:] {
		packages = append(packages, pkg.Name+", in "+pkg.Dir)
	}
	rows("Packages", packages...)
	if len(c.Missing) > 0 {
		rows("Missing packages", c.MissingMessage())
	}
	s := survey(v, p)
	rows("Nodes", fmt.Sprintf("%d enabled: %d compile exactly, %d inexactly, %d with errors; %d have no SQL",
		s.exact+s.inexact+s.failed+s.other, s.exact, s.inexact, s.failed, s.other))
	rows("Missing variables", s.missing(result.MissingEnvVar, "environment variable")...)
	rows("Missing vars", s.missing("missing-var", "var")...)
	for _, problem := range c.Problems {
		if problem.Code != result.MissingEnvVar && problem.Code != "missing-package" && problem.Code != "missing-var" {
			rows("Problem", problem.At.String()+": "+problem.Message)
		}
	}
	_ = table.Flush()
	return text.String()
}

func others(current string, targets []string) string {
	targets = slices.DeleteFunc(targets, func(name string) bool { return name == current })
	if len(targets) == 0 {
		return ""
	}
	return " (others: " + strings.Join(targets, ", ") + ")"
}

func macroOrigin(set *macros.Set) string {
	switch {
	case set.Origin != macros.BuiltIn:
		return fmt.Sprintf("%s of dbt %s, in %s", set.Origin, set.DbtVersion, set.Where)
	case set.NoAdapter:
		return "built in, without this adapter's: install dbt or run `dbt parse` to get them"
	}
	return "built in: the same tokens as dbt " + set.DbtVersion + " gives, but not the same white space"
}

type findings struct {
	exact, inexact, failed, other int
	problems                      []source.Problem
}

func survey(v workspace.View, p *dbt.Project) findings {
	nodes := p.Nodes(v.Reader)
	each := make([]findings, len(nodes))
	workspace.Each(v, len(nodes), func(v workspace.View, i int) {
		n, f := nodes[i], &each[i]
		if v.Err() != nil || !n.Parsed(v.Reader).Enabled {
			return
		}
		if !n.Compilable() {
			f.other = 1
			return
		}
		r := v.RenderWith(v.NodeSubject(n), v.Request())
		for _, problem := range r.Problems {
			f.problems = append(f.problems, problem.Problem)
		}
		switch {
		case r.Exact():
			f.exact = 1
		case r.Failure() != nil:
			f.failed = 1
		default:
			f.inexact = 1
		}
	})
	all := findings{problems: slices.Clone(p.Config.Problems)}
	for _, file := range p.Files(v.Reader) {
		if file.Role == dbt.PropertiesFile {
			all.problems = append(all.problems, p.ProblemsIn(v.Reader, file.Path)...)
		}
	}
	for _, f := range each {
		all = findings{all.exact + f.exact, all.inexact + f.inexact, all.failed + f.failed, all.other + f.other, append(all.problems, f.problems...)}
	}
	return all
}

// missing returns a line for each name that has a problem with a code.
func (f findings) missing(code, kind string) []string {
	lines := map[string]string{}
	for _, problem := range f.problems {
		if problem.Code == code && problem.Name != "" && lines[problem.Name] == "" {
			lines[problem.Name] = fmt.Sprintf("%s %s, read at %s", kind, problem.Name, problem.At)
		}
	}
	return slices.Sorted(maps.Values(lines))
}
