//go:build unix

package bridge

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the command a process group of its own, which its children inherit.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Signals fail only when the group has ended already.

func interruptTree(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGINT) }

func killTree(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
