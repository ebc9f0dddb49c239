package bridge

import (
	"os/exec"
	"time"
)

// grace is the time that dbt has to cancel its query in the warehouse.
const grace = 3 * time.Second

// supervise waits for a command. Once cancelled, the command is interrupted and then killed with all
// that it started. Once closed, it is killed at once.
func supervise(cmd *exec.Cmd, cancelled, closed <-chan struct{}) error {
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = cmd.Wait()
	}()
	select {
	case <-ended:
		return err
	case <-closed:
	case <-cancelled:
		interruptTree(cmd.Process)
		select {
		case <-ended:
		case <-closed:
		case <-time.After(grace):
		}
	}
	killTree(cmd.Process)
	<-ended
	return err
}

const maxOutputBytes = 128 << 20

// boundedBuffer drops what is written past its limit.
type boundedBuffer struct {
	bytes      []byte
	overflowed bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.overflowed = b.overflowed || len(b.bytes)+len(p) > maxOutputBytes; !b.overflowed {
		b.bytes = append(b.bytes, p...)
	}
	return len(p), nil
}
