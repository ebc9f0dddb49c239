// Package bridge asks a warehouse through the user's own dbt, which knows every adapter and kind of login.
// It is the only part of dbtls that starts a program.
package bridge

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"dbtls/analysis/sql"
	"dbtls/analysis/warehouse/answers"
	"dbtls/render/adapter"
)

// DefaultTimeout bounds one start of dbt, which may parse a large project and wait for a login.
const DefaultTimeout = 5 * time.Minute

// maxFailures bounds the starts of dbt in one call: each failure ends one.
const maxFailures = 10

// template is all that dbt ever renders for us.
//
//go:embed ask.sql
var template string

// Bridge runs one dbt at a time, since DuckDB admits only one, and keeps dbt's parse of each project
// in a private folder. It is safe for goroutines.
type Bridge struct {
	turn   chan struct{}
	closed chan struct{}
	once   sync.Once
	// dir is made at first use, and belongs to whoever has the turn.
	dir string
}

// New returns a bridge. It starts nothing and writes nothing until it is asked.
func New() *Bridge { return &Bridge{turn: make(chan struct{}, 1), closed: make(chan struct{})} }

// Close kills a dbt that is running, and removes the private folder.
func (b *Bridge) Close() {
	b.once.Do(func() {
		close(b.closed)
		b.turn <- struct{}{}
		if b.dir != "" {
			_ = os.RemoveAll(b.dir) // What stays is in the system's temporary folder.
		}
	})
}

// Request is a question with the most rows that are wanted.
type Request struct {
	answers.Question
	Limit int
	// AddLimit lets the adapter put the limit in the SQL. Otherwise the other rows are just not fetched.
	AddLimit bool
}

// Reply is dbt's answer to a request. No secret is in it.
type Reply struct {
	// Failure is dbt's message, or if Refused is set why the request was not sent.
	Failure string `json:"-"`
	Refused bool   `json:"-"`
	// Masked tells that a secret was taken out of the answer.
	Masked bool `json:"-"`

	Names   []string               `json:"names"`
	Rows    [][]Cell               `json:"rows"`
	Columns []adapter.ColumnReport `json:"columns"`
	Kind    string                 `json:"kind"`
}

// Ask returns a reply to each request, from as few starts of dbt as it can. An error means that dbt
// cannot be used at all. The replies that are not nil are then still good.
func (b *Bridge) Ask(ctx context.Context, d *Dbt, requests []Request) ([]*Reply, error) {
	replies := make([]*Reply, len(requests))
	var pending []message
	for i, q := range requests {
		m := message{index: i, json: encode(q)}
		if why := refusal(q.Question, sql.DialectFor(d.config.Dialect())); why != "" {
			replies[i] = &Reply{Failure: why, Refused: true}
		} else if len(m.json) > maxBatchBytes {
			replies[i] = &Reply{Failure: fmt.Sprintf("the query is longer than the %d KB that can be handed to dbt", maxBatchBytes>>10), Refused: true}
		} else {
			pending = append(pending, m)
		}
	}
	for failures := 0; len(pending) > 0; {
		batch := firstBatch(pending)
		out, err := b.run(ctx, d, batch)
		for i, reply := range out.replies[:min(len(out.replies), len(batch))] {
			replies[batch[i].index], pending = reply, pending[1:]
		}
		switch {
		case len(out.replies) >= len(batch):
		case err != nil:
			return replies, err
		case !out.connected:
			return replies, errors.New("dbt failed: " + out.failure)
		default:
			replies[pending[0].index], pending = &Reply{Failure: out.failure}, pending[1:]
			if failures++; failures == maxFailures && len(pending) > 0 {
				return replies, fmt.Errorf("%d questions failed, so the other %d were not asked. The last said: %s", failures, len(pending), out.failure)
			}
		}
	}
	return replies, nil
}

func (b *Bridge) run(ctx context.Context, d *Dbt, batch []message) (output, error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-b.closed:
		return output{}, context.Canceled
	case <-ctx.Done():
		return output{}, ctx.Err()
	}
	dir, err := b.folderFor(d)
	if err != nil {
		return output{}, fmt.Errorf("cannot make a temporary folder for dbt: %w", err)
	}
	limit := cmp.Or(d.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fmt.Errorf("dbt was stopped after %v: see with `dbt debug` whether it can log in, and whether the query is slow", limit))
	defer cancel()

	cmd := d.command(dir, variables(batch))
	stdout, stderr := new(boundedBuffer), new(boundedBuffer)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Start(); err != nil {
		return output{}, fmt.Errorf("cannot start dbt: %w", err)
	}
	ended := supervise(cmd, ctx.Done(), b.closed)
	out := readOutput(stdout.bytes, stderr.bytes, ended, d.secrets)
	if stdout.overflowed {
		out.failure = fmt.Sprintf("the answers are larger than %d MB", maxOutputBytes>>20)
	}
	return out, context.Cause(ctx)
}

// folderFor returns dbt's target path for a set-up. It starts with a copy of the user's own last parse,
// which dbt checks, and which saves minutes in a large project.
func (b *Bridge) folderFor(d *Dbt) (_ string, err error) {
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "dbtls-dbt-"); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(b.dir, d.id())
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	const parse = "partial_parse.msgpack"
	from := filepath.Join(d.config.TargetDir, parse)
	if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() {
		if content, err := os.ReadFile(from); err == nil {
			return dir, os.WriteFile(filepath.Join(dir, parse), content, 0o600)
		}
	}
	return dir, nil
}
