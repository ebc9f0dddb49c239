package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/uri"

	"dbtls/analysis/doctor"
	"dbtls/render/dbt"
)

func init() {
	onRequest("dbtls/status", status)
	onRequest("dbtls/doctor", func(r *request, params *documentParams) (map[string]string, error) {
		return map[string]string{"text": doctor.Report(r.view, r.project(params), r.dbtProgram())}, nil
	})
}

type (
	statusResult struct {
		Version string         `json:"version"`
		Text    string         `json:"text"`
		Detail  string         `json:"detail"`
		Project *projectStatus `json:"project,omitzero"`
	}
	projectStatus struct {
		Name    string   `json:"name"`
		Root    uri.URI  `json:"root"`
		Adapter string   `json:"adapter"`
		Target  string   `json:"target"`
		Targets []string `json:"targets"`
		StandIn bool     `json:"standIn"`
	}
)

func status(r *request, params *documentParams) (statusResult, error) {
	p := r.project(params)
	if p == nil {
		return statusResult{r.server.Version, "plain Jinja", "No dbt_project.yml is in this folder or above it, so templates render as plain Jinja.", nil}, nil
	}
	c := p.Config
	s := statusResult{
		Version: r.server.Version,
		Text:    c.Root.Name + " · " + c.TargetName,
		Detail:  fmt.Sprintf("Project %s, in %s\nTarget %s of profile %s, on %s", c.Root.Name, c.Root.Dir, c.TargetName, c.ProfileName, c.Adapter.Type),
		Project: &projectStatus{c.Root.Name, uri.File(c.Root.Dir), c.Adapter.Type, c.TargetName, slices.Concat(c.Targets, c.ForeignTargets), c.StandIn},
	}
	if c.StandIn {
		s.Text = c.Root.Name + " · stand-in target"
		s.Detail = fmt.Sprintf("Project %s, in %s\nThe target is a stand-in: %s", c.Root.Name, c.Root.Dir, c.StandInReason)
	}
	return s, nil
}

// project returns the project of a document, or without a document the first one. It may be nil.
func (r *request) project(params *documentParams) *dbt.Project {
	if params.TextDocument.URI != "" {
		return given(r.view.Document(pathOf(params.TextDocument.URI))).Project
	}
	if projects := r.view.Projects(); len(projects) > 0 {
		return projects[0]
	}
	return nil
}
