package bridge

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"dbtls/render/adapter/macros"
	"dbtls/render/builtins"
	"dbtls/render/project"
	"dbtls/render/source"
)

// Dbt is the user's dbt, set up for the profile, target and vars that a project is rendered with.
type Dbt struct {
	// Timeout bounds each start. Zero stands for DefaultTimeout.
	Timeout time.Duration

	program string
	config  *project.Config
	options project.Options
	environ []string
	secrets secrets
}

// Program returns the dbt to run for a project. The user may have chosen one, by its absolute path or its name on PATH.
// No file of the project has a say in it, beyond being its Python environment.
func Program(chosen, projectDir string, environ []string) (string, error) {
	env := builtins.NewEnv(environ)
	if chosen == "" {
		if found := macros.Program(projectDir, env.Get); found != "" {
			return found, nil
		}
		return "", errors.New("no dbt was found in the project's environment or on PATH: install it, or name it with the setting dbtPath or --dbt-path")
	}
	dirs := filepath.SplitList(env.Get("PATH"))
	if filepath.Base(chosen) != chosen {
		dirs = []string{filepath.Dir(chosen)}
	}
	if found := macros.ProgramIn(dirs, filepath.Base(chosen)); found != "" {
		return found, nil
	}
	return "", fmt.Errorf("there is no program %s: check the setting dbtPath or --dbt-path", chosen)
}

// For sets dbt up. The environment is that of the process, with its secrets.
func For(chosen string, c *project.Config, options project.Options, environ []string) (*Dbt, error) {
	if c.StandIn {
		return nil, errors.New("the warehouse is not known, because " + c.StandInReason)
	}
	// dbt reads the disk, and must reach the warehouse that the answers are kept for.
	if saved, err := os.ReadFile(c.ProfilesFile.Path); err != nil || !sameLines(source.NewFile("", string(saved)).Text, c.ProfilesFile.Text) {
		return nil, errors.New("profiles.yml has changes that dbt would not see: save it first")
	}
	program, err := Program(chosen, c.Root.Dir, environ)
	if err != nil {
		return nil, err
	}
	environ = slices.Concat(envFile(c), environ)
	return &Dbt{program: program, config: c, options: options, environ: environ, secrets: secretsOf(c, environ)}, nil
}

func sameLines(a, b string) bool {
	return slices.Equal(strings.FieldsFunc(a, isLineEnd), strings.FieldsFunc(b, isLineEnd))
}

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }

// choosesCode matches the variables that decide which code a program loads.
var choosesCode = regexp.MustCompile(`(?i)^(PATH$|LD_|DYLD_|PYTHON|BASH_ENV$|ENV$)`)

// envFile returns the pairs of the project's .env, which renders see too.
func envFile(c *project.Config) (pairs []string) {
	if c.EnvFile == nil {
		return nil
	}
	found, _ := godotenv.Unmarshal(c.EnvFile.Text) // The project reports a bad line.
	for name, text := range found {
		if !choosesCode.MatchString(name) {
			pairs = append(pairs, name+"="+text)
		}
	}
	return pairs
}

// command returns dbt's command line. Flags win over the environment and the project, so that dbt
// writes nothing outside the folder, and logs as readOutput expects. `show` runs no hooks.
func (d *Dbt) command(folder string, variables []string) *exec.Cmd {
	c := d.config
	args := []string{
		"show", "--inline", template, "--output", "json", "--limit", "-1",
		"--project-dir", c.Root.Dir, "--profiles-dir", filepath.Dir(c.ProfilesFile.Path), "--profile", c.ProfileName, "--target", c.TargetName,
		"--target-path", folder, "--log-path", folder, "--log-level-file", "none", "--log-format", "json", "--log-level", "info",
		"--no-quiet", "--no-debug", "--no-use-colors", "--no-write-json", "--no-send-anonymous-usage-stats",
		"--introspect", "--no-populate-cache", "--no-defer",
	}
	if d.options.Vars != "" {
		args = append(args, "--vars", d.options.Vars)
	}
	cmd := exec.Command(d.program, args...)
	cmd.Dir, cmd.Env = d.workDir(), slices.Concat(d.environ, variables)
	// A program that dbt leaves running, such as a browser for a login, keeps the pipes open.
	cmd.WaitDelay = time.Second
	isolate(cmd)
	return cmd
}

// workDir is the project's folder, unless the target is a file that is found only from where the user is.
func (d *Dbt) workDir() string {
	root, here := d.config.Root.Dir, d.options.WorkDir
	path := project.Text(d.config.Target.GetStr("path"))
	holds := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, path))
		return err == nil
	}
	if here != "" && path != "" && holds(here) && !holds(root) {
		return here
	}
	return root
}

// id tells apart the set-ups that dbt would parse anew for.
func (d *Dbt) id() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{d.program, d.config.Root.Dir, d.config.ProfileName, d.config.TargetName, d.options.Vars}))
	return fmt.Sprintf("%x", sum[:8])
}
