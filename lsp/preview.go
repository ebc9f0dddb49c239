package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/preview"
	"dbtls/lsp/position"
	"dbtls/render/source"
)

func init() {
	onRequest("dbtls/compile", compile)
	onRequest("dbtls/toCompiled", toCompiled)
	onRequest("dbtls/toTemplate", toTemplate)
}

// previewParams serves every request of docs/protocol.md that extends PreviewParams.
type previewParams struct {
	documentParams
	Options  optionsParam                     `json:"options"`
	Position *protocol.Position               `json:"position"`
	Source   *protocol.TextDocumentIdentifier `json:"source"`
}

type optionsParam struct{ preview.Options }

func (o *optionsParam) UnmarshalJSON(raw []byte) error {
	given, err := decode[struct {
		Form        preview.Form `json:"form"`
		Incremental *bool        `json:"incremental"`
		Target      string       `json:"target"`
		Vars        yamlText     `json:"vars"`
		Subject     string       `json:"subject"`
	}](raw)
	if err == nil {
		o.Options = preview.Options{Form: given.Form, Incremental: given.Incremental, Target: given.Target, Vars: string(given.Vars), Subject: given.Subject}
	}
	return err
}

// preview returns nil for a document that has no SQL. The cursor may be nil.
func (r *request) preview(p *previewParams, cursor *protocol.Position) *preview.Preview {
	d, ok := r.document(p.TextDocument)
	if !ok || r.server.compiled.holds(d.Path) {
		return nil
	}
	return preview.Of(r.view, d.Path, d.Offset(given(cursor)), p.Options.Options)
}

func (r *request) sqlMapper(p *preview.Preview) position.Mapper {
	return position.Mapper{File: &source.File{Text: p.SQL.String}, Encoding: r.encoding}
}

type (
	compileResult struct {
		SQL      string         `json:"sql"`
		Exact    bool           `json:"exact"`
		ID       string         `json:"id"`
		Subject  string         `json:"subject"`
		Title    string         `json:"title"`
		Setting  string         `json:"setting"`
		Inexact  []inexactPart  `json:"inexact"`
		Notes    []string       `json:"notes"`
		Errors   []compileError `json:"errors"`
		Switches []optionSwitch `json:"switches"`
		Vars     []varRead      `json:"vars"`
	}
	inexactPart struct {
		Range  protocol.Range `json:"range"`
		Reason string         `json:"reason"`
	}
	compileError struct {
		Message  string             `json:"message"`
		Location *protocol.Location `json:"location,omitzero"`
	}
	optionSwitch struct {
		Option  string   `json:"option"`
		Title   string   `json:"title"`
		Choices []choice `json:"choices"`
	}
	choice struct {
		Label  string `json:"label"`
		Value  any    `json:"value"`
		Active bool   `json:"active"`
	}
	varRead struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
)

func compile(r *request, params *previewParams) (*compileResult, error) {
	p := r.preview(params, params.Position)
	if p == nil {
		return nil, nil
	}
	sql := r.sqlMapper(p)
	return &compileResult{
		SQL: p.SQL.String, Exact: p.Exact, ID: p.ID(), Subject: p.Subject, Title: p.Title, Setting: p.Setting, Notes: p.Notes,
		Inexact: each(p.Inexact, func(part preview.Part) inexactPart { return inexactPart{sql.Range(part.Span), part.Reason} }),
		Errors:  each(p.Errors, func(e source.Problem) compileError { return compileError{e.Message, r.location(e.At)} }),
		Vars:    each(p.Vars(), func(v preview.Var) varRead { return varRead(v) }),
		Switches: each(p.Switches(), func(s preview.Switch) optionSwitch {
			return optionSwitch{s.Option, s.Title, each(s.Choices, func(c preview.Choice) choice { return choice(c) })}
		}),
	}, nil
}

type toCompiledResult struct {
	ID     string           `json:"id"`
	Ranges []protocol.Range `json:"ranges"`
}

func toCompiled(r *request, params *previewParams) (result toCompiledResult, _ error) {
	if params.Source == nil {
		params.Source = &params.TextDocument
	}
	var cursor *protocol.Position
	if *params.Source == params.TextDocument {
		cursor = params.Position
	}
	p := r.preview(params, cursor)
	if p == nil {
		return result, nil
	}
	result.ID = p.ID()
	if d, ok := r.document(*params.Source); ok {
		result.Ranges = each(p.Printed(d.Path, d.Offset(given(params.Position))), r.sqlMapper(p).Range)
	}
	return result, nil
}

type toTemplateResult struct {
	ID      string   `json:"id"`
	Origins []origin `json:"origins"`
}

func toTemplate(r *request, params *previewParams) (toTemplateResult, error) {
	p := r.preview(params, nil)
	if p == nil {
		return toTemplateResult{}, nil
	}
	return toTemplateResult{p.ID(), r.origins(p.Origins(r.sqlMapper(p).Offset(given(params.Position))))}, nil
}

type origin struct {
	Location *protocol.Location `json:"location"`
	Label    string             `json:"label"`
}

// origins leaves out the places that an editor cannot open.
func (r *request) origins(found []preview.Origin) (origins []origin) {
	for _, o := range found {
		if at := r.location(o.At); at != nil {
			origins = append(origins, origin{at, o.Label})
		}
	}
	return origins
}
