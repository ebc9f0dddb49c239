package bridge

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// isolate keeps a console window from opening.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }

// interruptTree kills, since Windows cannot interrupt one tree alone, and finds a tree only while its root lives.
func interruptTree(p *os.Process) {
	kill := exec.Command(filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe"), "/T", "/F", "/PID", strconv.Itoa(p.Pid))
	isolate(kill)
	_ = kill.Run() // It fails when the tree has ended already.
}

func killTree(p *os.Process) {
	// The number of a process that has been waited for may be another's by now.
	if p.WithHandle(func(uintptr) { interruptTree(p) }) == nil {
		_ = p.Kill()
	}
}
