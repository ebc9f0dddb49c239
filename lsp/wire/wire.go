// Package wire carries LSP messages over a pair of byte streams.
package wire

import (
	"context"
	"errors"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Connect returns a connection that outlives a malformed message. When its input ends it calls ended,
// and can still write until that returns. The streams stay the caller's to close.
func Connect(in io.Reader, out io.Writer, ended func(error)) jsonrpc2.Conn {
	frames := jsonrpc2.NewHeaderStream(duplex{in, out}).(frameStream)
	return jsonrpc2.NewConn(tolerant{frames, frames, ended}, jsonrpc2.WithCodec(codec{}))
}

type duplex struct {
	io.Reader
	io.Writer
}

func (duplex) Close() error { return nil }

type frameStream interface {
	jsonrpc2.Stream
	ReadFrame(context.Context) ([]byte, int64, error)
}

// tolerant has no ReadFrame method, since the connection would then go round its Read.
type tolerant struct {
	jsonrpc2.Stream
	frames frameStream
	ended  func(error)
}

func (t tolerant) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, n, err := t.frames.ReadFrame(ctx)
		if err != nil {
			t.ended(err)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(frame)
		if err == nil {
			return message, n, nil
		}
		refusal, ok := errors.AsType[*jsonrpc2.Error](err)
		if !ok {
			refusal = jsonrpc2.NewError(jsonrpc2.ParseError, err.Error())
		}
		// If the peer is gone, the next read says so.
		_, _ = t.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal))
	}
}

// codec knows LSP's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) { return protocol.Marshal(v) }

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
