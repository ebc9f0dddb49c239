package lsp

import (
	"context"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/analysis/workspace"
	"dbtls/lsp/position"
	"dbtls/render/source"
)

// request is what a handler works with: the workspace and the client's state at one moment.
type request struct {
	state
	ctx    context.Context
	view   workspace.View
	server *server
}

// state is what the client has told the server. Its maps and lists are replaced, never changed.
type state struct {
	client                       *protocol.ClientCapabilities
	encoding                     position.Encoding
	settings                     settings
	roots                        []string
	buffers                      map[string]buffer
	showsDocuments, watchesFiles bool
	// edited is the path of the buffer that was opened or changed last.
	edited string
}

// buffer is an open document.
type buffer struct {
	// uri is spelled as the client spelled it.
	uri     uri.URI
	version int32
	text    string
}

// newRequest needs s.mu.
func (s *server) newRequest(ctx context.Context) *request {
	return &request{state: s.state, ctx: ctx, view: s.workspace.View(ctx), server: s}
}

// document is a file of the workspace, with the conversion of its positions.
type document struct {
	position.Mapper
	Path string
}

// document finds the file that a request is about. There is none if it is neither open nor on disk.
func (r *request) document(id protocol.TextDocumentIdentifier) (d document, ok bool) {
	path := pathOf(id.URI)
	file := r.view.File(path)
	if file == nil {
		return document{}, false
	}
	return document{r.mapper(file), path}, true
}

func (r *request) mapper(f *source.File) position.Mapper {
	return position.Mapper{File: f, Encoding: r.encoding, BOM: strings.HasPrefix(r.buffers[f.Path].text, "\uFEFF")}
}

// location converts a place. It is nil for text that an editor cannot open, such as a built-in macro.
func (r *request) location(at source.Location) *protocol.Location {
	if at.File == nil {
		return nil
	}
	if _, isOpen := r.buffers[at.File.Path]; !isOpen && !filepath.IsAbs(at.File.Path) {
		return nil
	}
	return &protocol.Location{URI: r.uri(at.File.Path), Range: r.mapper(at.File).Range(at.Span)}
}

// uri is the inverse of pathOf, in the client's own spelling if the file is open.
func (r *request) uri(path string) uri.URI {
	if b, isOpen := r.buffers[path]; isOpen {
		return b.uri
	}
	return uri.File(path)
}

// pathOf is the workspace's name for a document. One that is not on disk, such as untitled:1, goes by its URI.
func pathOf(u uri.URI) string {
	if !u.IsFile() {
		return string(u)
	}
	return filepath.Clean(u.FsPath())
}

// documentParams are the parameters of a request that only names a document.
type documentParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}
