package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/signature"
	"dbtls/lsp/position"
	"dbtls/render/source"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.SignatureHelpProvider = &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}, RetriggerCharacters: []string{"=", ")"}}
	})
	onRequest(protocol.MethodTextDocumentSignatureHelp, signatureHelp)
}

func signatureHelp(r *request, p *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	h := signature.At(r.view, d.Path, d.Offset(p.Position))
	if h == nil {
		return nil, nil
	}
	abilities := given(given(given(r.client.TextDocument).SignatureHelp).SignatureInformation)
	return &protocol.SignatureHelp{
		Signatures:      each(h.Forms, func(f signature.Form) protocol.SignatureInformation { return signatureOf(f, abilities) }),
		ActiveSignature: new(uint32(h.Active)),
		ActiveParameter: activeParameter(h.Forms[h.Active], abilities),
	}, nil
}

func signatureOf(f signature.Form, abilities protocol.ClientSignatureInformationOptions) protocol.SignatureInformation {
	label, spans := f.Label()
	s := protocol.SignatureInformation{Label: label, Parameters: make([]protocol.ParameterInformation, len(spans))}
	if !f.Doc.IsEmpty() {
		s.Documentation = markup(f.Doc, abilities.DocumentationFormat)
	}
	if given(abilities.ActiveParameterSupport) {
		s.ActiveParameter = activeParameter(f, abilities)
	}
	// Offsets in a label are in UTF-16, whatever was agreed for positions.
	inLabel := position.Mapper{File: source.NewFile("", label), Encoding: position.UTF16}
	for i, span := range spans {
		s.Parameters[i].Label = protocol.String(label[span.Start:span.End])
		if at := inLabel.Range(span); given(given(abilities.ParameterInformation).LabelOffsetSupport) {
			s.Parameters[i].Label = protocol.ParameterInformationLabelTuple{at.Start.Character, at.End.Character}
		}
		if doc := f.Parameters[i].Doc(); !doc.IsEmpty() {
			s.Parameters[i].Documentation = markup(doc, abilities.DocumentationFormat)
		}
	}
	return s
}

// activeParameter says that there is none by null or, to a client that does not take that, by an index past the last.
func activeParameter(f signature.Form, abilities protocol.ClientSignatureInformationOptions) protocol.Nullable[uint32] {
	switch {
	case f.Parameter >= 0:
		return protocol.NewNullable(uint32(f.Parameter))
	case given(abilities.NoActiveParameterSupport):
		return protocol.NullNullable[uint32]()
	}
	return protocol.NewNullable(uint32(len(f.Parameters)))
}
