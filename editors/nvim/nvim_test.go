// Package nvim_test drives the plugin in a real Neovim, against the built server.
package nvim_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPlugin(t *testing.T) {
	nvim, err := exec.LookPath(cmp.Or(os.Getenv("DBTLS_NVIM"), "nvim"))
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs Neovim 0.11 or later, on PATH or in DBTLS_NVIM")
	}
	bin := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", bin, "dbtls/cmd/dbtls").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	scripts, _ := filepath.Glob("test/*_test.lua")
	if len(scripts) == 0 {
		t.Fatal("there are no tests in test/")
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			home, project := t.TempDir(), t.TempDir()
			if err := os.CopyFS(project, os.DirFS("../../examples/shop")); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command(nvim, "--clean", "--headless", "-n", "-l", script, project)
			cmd.Env = []string{"PATH=" + bin, "HOME=" + home, "TMPDIR=" + home, "LANG=C.UTF-8"}
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
