package lsp

import (
	"slices"
	"strconv"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/analysis/check"
	"dbtls/analysis/cited"
	"dbtls/analysis/patch"
	"dbtls/render/source"
)

// Diagnostics are pushed: see publish.go. The requests for them are answered too, but not announced,
// since a client that pulled as well would show each finding twice.
func init() {
	onRequest(protocol.MethodTextDocumentDiagnostic, documentDiagnostics)
	onRequest(protocol.MethodWorkspaceDiagnostic, workspaceDiagnostics)
	onCodeActions(quickFixes)
}

// diagnostics checks one file. A panic is contained here, so that it hides the findings of no other file.
func (r *request) diagnostics(path string) []protocol.Diagnostic {
	var findings []check.Finding
	err := r.server.contain("the check of this file", func() error {
		findings = r.findings(path)
		return nil
	})
	if err != nil {
		return []protocol.Diagnostic{{
			Severity: protocol.DiagnosticSeverityInformation,
			Source:   protocol.NewOptional("dbtls"),
			Message:  protocol.String(err.Error()),
		}}
	}
	return each(findings, r.diagnostic)
}

func (r *request) findings(path string) []check.Finding {
	if r.server.compiled.holds(path) {
		return nil
	}
	return slices.Concat(check.File(r.view, path), cited.Findings(r.view, path))
}

func (r *request) diagnostic(f check.Finding) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range:    r.mapper(f.At.File).Range(f.At.Span),
		Severity: protocol.DiagnosticSeverity(f.Severity),
		Code:     protocol.String(f.Code),
		Source:   protocol.NewOptional("dbtls"),
		Message:  protocol.String(f.Message),
	}
	for _, related := range f.Related {
		if at := r.location(related.At); at != nil {
			d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: *at, Message: related.Message})
		}
	}
	if f.Witness != nil {
		d.Data = encode(map[string]any{"witness": witnessOptions(f.Witness)})
	}
	return d
}

// witnessOptions is a witness as the client's PreviewOptions.
func witnessOptions(w *check.Witness) map[string]any {
	options := map[string]any{}
	if w.Run != check.CurrentRun {
		options["incremental"] = w.Run == check.IncrementalRun
	}
	if w.Target != "" {
		options["target"] = w.Target
	}
	if len(w.Vars) > 0 {
		options["vars"] = w.Vars
	}
	if w.Item > 0 {
		options["subject"] = strconv.Itoa(w.Item)
	}
	return options
}

// maxFixed is how many findings one request gets fixes for. Each fix is proved by checking the file again.
const maxFixed = 10

func quickFixes(r *request, d document, selection source.Span) (actions []*protocol.CodeAction) {
	// Most editors ask with the cursor alone, and the user expects the fixes of its line.
	first := d.File.LineAt(selection.Start)
	last := d.File.LineAt(selection.End)
	lines := source.Span{Start: d.File.Line(first).Start, End: d.File.Line(last).End}
	near := slices.DeleteFunc(r.findings(d.Path), func(f check.Finding) bool { return f.At.End < lines.Start || f.At.Start > lines.End })
	if len(near) > maxFixed {
		distance := func(f check.Finding) int { return max(f.At.Start-selection.End, selection.Start-f.At.End, 0) }
		slices.SortStableFunc(near, func(a, b check.Finding) int { return distance(a) - distance(b) })
		near = near[:maxFixed]
	}
	for _, f := range near {
		solves := []protocol.Diagnostic{r.diagnostic(f)}
		for _, fix := range check.Fixes(r.view, f) {
			if r.location(fix.File.At(source.Span{})) != nil {
				actions = append(actions, &protocol.CodeAction{
					Title:       fix.Title,
					Kind:        new(protocol.CodeActionKindQuickFix),
					Diagnostics: solves,
					IsPreferred: new(fix.Preferred),
					Edit:        r.edit(fix),
				})
			}
		}
		if f.Witness != nil {
			title := "Open compiled SQL " + f.Witness.String()
			actions = append(actions, &protocol.CodeAction{
				Title:       title,
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: solves,
				Command:     r.previewCommand(title, d, witnessOptions(f.Witness)),
			})
		}
	}
	return actions
}

func (r *request) edit(fix patch.Fix) *protocol.WorkspaceEdit {
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{r.uri(fix.File.Path): r.textEdits(fix)}}
}

func (r *request) textEdits(fix patch.Fix) []protocol.TextEdit {
	return each(fix.Edits, func(e patch.Edit) protocol.TextEdit {
		return protocol.TextEdit{Range: r.mapper(fix.File).Range(e.Span), NewText: e.Text}
	})
}

type diagnosticReport struct {
	Kind  string                `json:"kind"`
	Items []protocol.Diagnostic `json:"items"`
}

func documentDiagnostics(r *request, p *documentParams) (diagnosticReport, error) {
	return diagnosticReport{"full", r.diagnostics(pathOf(p.TextDocument.URI))}, nil
}

func workspaceDiagnostics(r *request, _ *struct{}) (any, error) {
	type fileReport struct {
		diagnosticReport
		URI     uri.URI `json:"uri"`
		Version *int32  `json:"version"`
	}
	paths := append(r.projectFiles(), r.view.OpenPaths()...)
	slices.Sort(paths)
	var reports []fileReport
	for _, path := range slices.Compact(paths) {
		if r.ctx.Err() != nil {
			break
		}
		if found := r.diagnostics(path); len(found) > 0 {
			report := fileReport{diagnosticReport: diagnosticReport{"full", found}, URI: r.uri(path)}
			if b, isOpen := r.buffers[path]; isOpen {
				report.Version = &b.version
			}
			reports = append(reports, report)
		}
	}
	return map[string]any{"items": reports}, nil
}
