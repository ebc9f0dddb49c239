// Package lsp is the language server: it keeps the editor's documents in a workspace, and turns
// what the analysis packages say into LSP. A feature is one file, which registers itself: see feature.go.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/workspace"
	"dbtls/lsp/wire"
)

// Options configure a server.
type Options struct {
	Version string
	Log     *zap.Logger
	// Environ is the environment that templates see, as NAME=value pairs. Nil stands for that of the process.
	Environ []string
	// Grace is how long the requests that are running when the server ends may take to be answered. Zero stands for a second.
	Grace time.Duration
}

// ErrNoShutdown is returned when the client sends exit without shutdown. LSP asks for exit code 1 then.
var ErrNoShutdown = errors.New("the editor sent exit before shutdown")

// Serve talks to one client until it says exit, its input ends or the context is cancelled.
func Serve(ctx context.Context, in io.Reader, out io.Writer, o Options) error {
	s := &server{Options: o, bridge: bridge.New(), ended: make(chan error, 1), cancels: map[jsonrpc2.ID]context.CancelFunc{}}
	s.published.sent = map[string]*protocol.PublishDiagnosticsParams{}
	var stop context.CancelFunc
	s.ctx, stop = context.WithCancel(ctx)
	s.conn = wire.Connect(in, out, func(err error) {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			s.end(nil)
		} else {
			s.end(fmt.Errorf("cannot read the editor's messages: %w", err))
		}
		<-s.ctx.Done()
	})
	s.conn.Go(context.WithoutCancel(ctx), s.handle)

	var err error
	select {
	case err = <-s.ended:
		s.requests.finish(cmp.Or(o.Grace, time.Second))
	case <-ctx.Done():
	}
	stop()
	s.requests.finish(time.Second)
	s.background.finish(time.Second)
	s.compiled.remove()
	s.bridge.Close()
	return err
}

type server struct {
	Options
	conn jsonrpc2.Conn
	// ctx lives as long as the server. The contexts that the connection hands out are pooled, and must not be kept.
	ctx                  context.Context
	ended                chan error
	requests, background tasks

	// Only the goroutine that reads messages touches the phase, and sets the workspace, once.
	phase     phase
	workspace *workspace.Workspace

	// mu makes a change to the workspace and to the state one step. It is never held while writing to the client.
	mu      sync.Mutex
	state   state
	rounds  rounds
	cancels map[jsonrpc2.ID]context.CancelFunc

	published published
	compiled  compiledFiles
	bridge    *bridge.Bridge
}

type phase uint8

const (
	starting phase = iota
	running
	stopping
)

// handle is called for each message in turn. A request takes its snapshot before the next message is read.
func (s *server) handle(ctx context.Context, message *jsonrpc2.Request) (result any, err error) {
	method := message.Method()
	if !message.IsCall() {
		if method == protocol.MethodExit {
			s.exit()
		} else if apply := notifications[method]; apply != nil && s.phase == running {
			if err := s.contain(method, func() error { return apply(s, message.Params()) }); err != nil {
				s.Log.Warn("ignored a notification", zap.String("method", method), zap.Error(err))
			}
		}
		return nil, nil
	}

	switch {
	case s.phase == starting && method == protocol.MethodInitialize:
		err = s.contain(method, func() error {
			result, err = s.initialize(message.Params())
			return err
		})
		return result, err
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == stopping:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
	case method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case method == protocol.MethodShutdown:
		s.shutdown()
		return nil, nil
	}
	return s.answer(ctx, message)
}

func (s *server) answer(messageCtx context.Context, message *jsonrpc2.Request) (result any, err error) {
	handler := requests[message.Method()]
	if handler == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "dbtls has no method %q", message.Method())
	}
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	id := message.ID()
	s.mu.Lock()
	s.cancels[id] = cancel
	r := s.newRequest(ctx)
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.cancels, id)
	}()
	// The message's context ends when the answer has been written, which is after this function returns.
	answered, done := messageCtx.Done(), s.requests.begin()
	go func() {
		<-answered
		done()
	}()

	jsonrpc2.Async(messageCtx)
	err = s.contain(message.Method(), func() error {
		result, err = handler(r, message.Params())
		return err
	})
	if ctx.Err() != nil {
		// What a cancelled computation gives is wrong.
		return nil, protocol.ErrRequestCancelled
	}
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && !coded {
		err = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
	}
	return result, err
}

func init() {
	onNotification(protocol.MethodCancelRequest, func(s *server, p *protocol.CancelParams) error {
		var id jsonrpc2.ID
		switch given := p.ID.(type) {
		case protocol.Integer:
			id = jsonrpc2.NewNumberID(int64(given))
		case protocol.String:
			id = jsonrpc2.NewStringID(string(given))
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if cancel := s.cancels[id]; cancel != nil {
			cancel()
		}
		return nil
	})
}

// contain turns a panic into an error, so that one fault of ours does not end the server.
func (s *server) contain(what string, work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			s.Log.Error("internal error", zap.String("in", what), zap.Any("panic", p), zap.StackSkip("stack", 2))
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "dbtls failed in %s. This is a fault of dbtls: its log has the details.", what)
		}
	}()
	return work()
}

// spawn runs work in the background. Only there, or in a request, may the server wait for the client's answer.
func (s *server) spawn(what string, work func() error) {
	done := s.background.begin()
	go func() {
		defer done()
		if err := s.contain(what, work); err != nil && !errors.Is(err, context.Canceled) {
			s.Log.Warn("background work failed", zap.String("in", what), zap.Error(err))
		}
	}()
}

// notify fails only when the client is gone, which ends the server anyway.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

func (s *server) call(ctx context.Context, method string, params, result any) error {
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}

func (s *server) showMessage(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: message})
}

func (s *server) end(err error) {
	select {
	case s.ended <- err:
	default:
	}
}
