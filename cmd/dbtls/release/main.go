// Command release builds what a release ships: for each platform an archive of the server and a .vsix that holds it, and
// their checksums. It runs from the repository's root and needs Go and Node.js.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	out := flag.String("out", "dist", "the folder to write to")
	only := flag.String("platforms", "", "build only these, as in linux/amd64,darwin/arm64")
	flag.Parse()
	if err := release(*out, *only); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

const extensionDir = "editors/vscode"

func release(out, only string) error {
	chosen, err := choosePlatforms(only)
	if err != nil {
		return err
	}
	version, err := readVersion()
	if err != nil {
		return err
	}
	if out, err = filepath.Abs(out); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	if err := buildExtension(); err != nil {
		return err
	}
	var files []string
	for _, p := range chosen {
		built, err := buildPlatform(p, version, out)
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		files = append(files, built...)
	}
	return writeChecksums(filepath.Join(out, "checksums.txt"), files)
}

// readVersion returns the extension's version, which is also the server's.
func readVersion() (string, error) {
	data, err := os.ReadFile(filepath.Join(extensionDir, "package.json"))
	if err != nil {
		return "", fmt.Errorf("%w; run this from the repository's root", err)
	}
	var manifest struct{ Version string }
	err = json.Unmarshal(data, &manifest)
	return manifest.Version, err
}

func buildExtension() error {
	if err := run(extensionDir, nil, "npm", "ci", "--ignore-scripts"); err != nil {
		return err
	}
	return run(extensionDir, nil, "npm", "run", "build")
}

// buildPlatform returns the paths of the archive and the .vsix. Both hold the same staged folder.
func buildPlatform(p platform, version, out string) ([]string, error) {
	stage := filepath.Join(extensionDir, "server")
	if err := os.RemoveAll(stage); err != nil {
		return nil, err
	}
	// Left behind, another platform's binary would shadow the one on PATH when the extension runs from source.
	defer os.RemoveAll(stage)
	if err := stageServer(p, version, stage); err != nil {
		return nil, err
	}
	archive := filepath.Join(out, fmt.Sprintf("dbtls_%s_%s_%s%s", version, p.os, p.arch, p.archive))
	if err := writeArchive(archive, os.DirFS(stage)); err != nil {
		return nil, err
	}
	vsix := filepath.Join(out, fmt.Sprintf("dbtls-%s-%s.vsix", version, p.vscode))
	return []string{archive, vsix}, run(extensionDir, nil, "node", "node_modules/@vscode/vsce/vsce", "package",
		"--no-dependencies", "--allow-missing-repository", "--skip-license", "--target", p.vscode, "--out", vsix)
}

func stageServer(p platform, version, stage string) error {
	env := []string{"GOOS=" + p.os, "GOARCH=" + p.arch, "CGO_ENABLED=0"}
	err := run(".", env, "go", "build", "-trimpath", "-ldflags", "-s -w -X main.releaseVersion="+version,
		"-o", filepath.Join(stage, p.binary), "./cmd/dbtls")
	if err != nil {
		return err
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(stage, name), data, 0o644); err != nil {
			return err
		}
	}
	notices, err := linkedNotices(env, "./cmd/dbtls")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(stage, "NOTICES.txt"), notices, 0o644)
}

// writeChecksums writes the format that sha256sum --check reads.
func writeChecksums(path string, files []string) error {
	var sums []byte
	for _, file := range slices.Sorted(slices.Values(files)) {
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), filepath.Base(file))
	}
	return os.WriteFile(path, sums, 0o644)
}

func run(dir string, env []string, name string, args ...string) error {
	cmd := command(env, name, args...)
	cmd.Dir, cmd.Stdout = dir, os.Stdout
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", name, strings.Join(args, " "), err)
	}
	return nil
}

func command(env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	return cmd
}
