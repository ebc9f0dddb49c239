package lsp

import (
	"errors"
	"maps"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/lsp/position"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.TextDocumentSync = &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      protocol.Boolean(true),
		}
	})
	onNotification(protocol.MethodTextDocumentDidOpen, didOpen)
	onNotification(protocol.MethodTextDocumentDidChange, didChange)
	onNotification(protocol.MethodTextDocumentDidSave, didSave)
	onNotification(protocol.MethodTextDocumentDidClose, didClose)
}

// didOpenParams keeps the URI as a string, because decoding a uri.URI changes its spelling.
type didOpenParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
}

func didOpen(s *server, p *didOpenParams) error {
	opened := p.TextDocument
	canonical, err := uri.ParseStrict(opened.URI)
	if err != nil {
		return err
	}
	s.change(func() { s.setBuffer(pathOf(canonical), buffer{uri.URI(opened.URI), opened.Version, opened.Text}) })
	return nil
}

func didChange(s *server, p *protocol.DidChangeTextDocumentParams) (err error) {
	s.change(func() {
		path := pathOf(p.TextDocument.URI)
		b, isOpen := s.state.buffers[path]
		if !isOpen {
			err = errors.New("the document is not open")
			return
		}
		s.setBuffer(path, buffer{b.uri, p.TextDocument.Version, position.Apply(b.text, s.state.encoding, p.ContentChanges)})
	})
	return err
}

func (s *server) setBuffer(path string, b buffer) {
	buffers := map[string]buffer{}
	maps.Copy(buffers, s.state.buffers)
	buffers[path] = b
	s.state.buffers, s.state.edited = buffers, path
	s.workspace.Open(path, b.text)
}

func didSave(s *server, p *protocol.DidSaveTextDocumentParams) error {
	s.change(func() {
		changed := []string{pathOf(p.TextDocument.URI)}
		if !s.state.watchesFiles {
			// Nothing else would tell of a branch switch or of `dbt deps`.
			changed = append(changed, volumeOf(changed[0]))
		}
		s.workspace.DiskChanged(changed...)
	})
	return nil
}

func didClose(s *server, p *protocol.DidCloseTextDocumentParams) error {
	s.change(func() {
		path := pathOf(p.TextDocument.URI)
		s.state.buffers = maps.Clone(s.state.buffers)
		delete(s.state.buffers, path)
		s.workspace.Close(path)
	})
	return nil
}
