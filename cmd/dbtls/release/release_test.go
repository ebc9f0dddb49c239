package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pack(t *testing.T, name, binary string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := writeArchive(path, fstest.MapFS{binary: {Data: []byte("abc"), Mode: 0o666}}); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTarHoldsAnExecutable(t *testing.T) {
	file := must(os.Open(pack(t, "a.tar.gz", "dbtls")))
	defer file.Close()
	archive := tar.NewReader(must(gzip.NewReader(file)))
	header := must(archive.Next())
	if text := string(must(io.ReadAll(archive))); header.Name != "dbtls" || header.Mode != 0o755 || text != "abc" {
		t.Errorf("got %s with mode %o and text %q", header.Name, header.Mode, text)
	}
}

func TestZipHoldsTheBinary(t *testing.T) {
	archive := must(zip.OpenReader(pack(t, "a.zip", "dbtls.exe")))
	defer archive.Close()
	if text := string(must(fs.ReadFile(archive, "dbtls.exe"))); text != "abc" {
		t.Errorf("got %q", text)
	}
}

func TestChecksums(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.zip", []byte("abc"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := writeChecksums("sums", []string{must(filepath.Abs("a.zip"))}); err != nil {
		t.Fatal(err)
	}
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.zip\n"
	if got := string(must(os.ReadFile("sums"))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChoosePlatforms(t *testing.T) {
	if got := must(choosePlatforms("windows/arm64,linux/amd64")); len(got) != 2 || got[0].vscode != "win32-arm64" || got[1].vscode != "linux-x64" {
		t.Errorf("got %v", got)
	}
	if _, err := choosePlatforms("linux/x64"); err == nil || !strings.Contains(err.Error(), "linux/amd64") {
		t.Errorf("the error %v does not list the choices", err)
	}
}

func TestNoticesNameEachLinkedModuleOnce(t *testing.T) {
	notices := string(must(linkedNotices(nil, "github.com/spf13/cobra")))
	for _, module := range []string{"github.com/spf13/cobra", "github.com/spf13/pflag"} {
		if n := strings.Count(notices, "== "+module+"\n"); n != 1 {
			t.Errorf("%s is named %d times", module, n)
		}
	}
}
