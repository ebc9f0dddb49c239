package signature_test

import (
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/prose"
	"dbtls/analysis/signature"
)

// An answer is the active form with its active parameter in «», and what is said of the two.
func TestSignature(t *testing.T) {
	fixture.Typing(t, func(f *fixture.Fixture) []string {
		h := signature.At(f.View(), f.Cursor.Path, f.Cursor.Offset)
		if h == nil {
			return []string{"nothing"}
		}
		form := h.Forms[h.Active]
		label, spans := form.Label()
		var doc prose.Text
		if form.Parameter >= 0 {
			at := spans[form.Parameter]
			label, doc = label[:at.Start]+"«"+label[at.Start:at.End]+"»"+label[at.End:], form.Parameters[form.Parameter].Doc()
		}
		if doc.Append(form.Doc); doc.IsEmpty() {
			return []string{label}
		}
		return []string{label, prose.OneLine(doc.Plain(), 100)}
	})
}
