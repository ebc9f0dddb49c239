package eval

import (
	"fmt"

	"dbtls/render/source"
)

// Limits bound all that one thread renders. Zero stands for the default.
type Limits struct {
	// Steps counts the statements and parts of expressions that are evaluated, and the work of built-in functions.
	Steps int
	// Depth bounds macro calls, includes and recursive loops within each other.
	Depth int
	// Output bounds the rendered text, and any one string or list, in bytes.
	Output int
	// Bytes bounds the sum of all strings and lists that are made, whether or not they are kept.
	// Once provenance has taken a quarter as much, text maps only to the expression that prints it.
	Bytes int
}

// The default limits.
const (
	DefaultSteps  = 20_000_000
	DefaultDepth  = 250
	DefaultOutput = 32 << 20
	DefaultBytes  = 512 << 20
)

// stepsPerCheck is how many steps pass between two looks at the context.
const stepsPerCheck = 2048

type budget struct {
	// fuel is what is left of the steps that were last granted, and steps is all that were.
	fuel, steps  int
	bytes, depth int
	// tracked is the size of the provenance that was made.
	tracked int
	// halt is why the thread has stopped for good.
	halt error
}

// Spend implements value.Thread.
func (t *Thread) Spend(steps, bytes int) error {
	if bytes > t.config.Limits.Output {
		return t.exceed("this makes a value larger than %s: look for a string or list that grows in a loop", size(t.config.Limits.Output))
	}
	return t.charge(min(steps, t.config.Limits.Steps+1), bytes)
}

func (t *Thread) charge(steps, bytes int) error {
	if t.bytes += bytes; t.bytes > t.config.Limits.Bytes {
		return t.exceed("rendering has made more than %s of values: look for a string or list that grows in a loop", size(t.config.Limits.Bytes))
	}
	return t.step(steps)
}

// Track implements value.Tracker.
func (t *Thread) Track(segments int) bool {
	t.tracked += segments * segmentSize
	return t.tracked <= t.config.Limits.Bytes/4
}

func (t *Thread) step(n int) error {
	if t.fuel -= n; t.fuel >= 0 {
		return nil
	}
	return t.refuel()
}

func (t *Thread) refuel() error {
	if t.halt == nil {
		t.halt = t.ctx.Err()
	}
	if t.halt != nil {
		return t.halt
	}
	if t.steps -= t.fuel; t.steps > t.config.Limits.Steps {
		return t.exceed("rendering takes more than %d steps: look for a loop that is too long or does not end", t.config.Limits.Steps)
	}
	t.fuel = min(stepsPerCheck, t.config.Limits.Steps-t.steps)
	t.steps += t.fuel
	return nil
}

// descend counts one more call within the calls under way.
func (t *Thread) descend() error {
	if t.depth >= t.config.Limits.Depth {
		return t.exceed("macros and templates call each other more than %d levels deep: look for a recursion that does not end", t.config.Limits.Depth)
	}
	t.depth++
	return nil
}

func (t *Thread) ascend() { t.depth-- }

// exceed stops the thread, so that the render ends even if the caller drops the error.
func (t *Thread) exceed(format string, args ...any) error {
	if t.halt == nil {
		t.halt = t.problem(source.Problem{At: *t.site, Code: CodeLimit, Message: fmt.Sprintf(format, args...)}, nil)
	}
	t.fuel = -1
	return t.halt
}

func size(bytes int) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
