package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// cost is the median time of a command, and its largest resident size in bytes.
type cost struct {
	time   time.Duration
	memory int64
}

func (c cost) String() string { return fmt.Sprintf("%.2f s, %d MB", c.time.Seconds(), c.memory>>20) }

func (c cost) over(other cost) string {
	return times(c.time, other.time) + " the time, " + times(c.memory, other.memory) + " the memory"
}

// measure runs a command. Exit code 1, for findings, is no failure if findings are allowed.
func measure(ctx context.Context, runs int, findings bool, dir string, args ...string) (cost, error) {
	var took samples
	var memory int64
	for range runs {
		var messages strings.Builder
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Dir, cmd.Stderr = dir, &messages
		start := time.Now()
		err := cmd.Run()
		took = append(took, time.Since(start))
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || !findings || exit.ExitCode() != 1) {
			return cost{}, fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, messages.String())
		}
		memory = max(memory, peakMemory(cmd.ProcessState))
	}
	return cost{took.median(), memory}, nil
}

func (b *bench) command(ctx context.Context, dir, name string) (cost, error) {
	return measure(ctx, b.runs, true, dir, b.dbtls, name, "--format", "json")
}

func (b *bench) scaling(ctx context.Context) error {
	header("Command", "4,000 models", "40,000 models", "Ratio")
	for _, name := range []string{"compile", "check"} {
		var costs []cost
		for _, models := range []int{4000, 40000} {
			dir, err := b.generated(models)
			if err != nil {
				return err
			}
			c, err := b.command(ctx, dir, name)
			if err != nil {
				return err
			}
			costs = append(costs, c)
		}
		row("`"+name+"`", costs[0].String(), costs[1].String(), costs[1].over(costs[0]))
	}
	return nil
}

func (b *bench) projectCommands(ctx context.Context) error {
	compile, err := b.command(ctx, b.project, "compile")
	if err != nil {
		return err
	}
	check, err := b.command(ctx, b.project, "check")
	if err != nil {
		return err
	}
	header("Whole project, from cold", "Cost", "Against `dbtls compile`")
	row("`dbtls compile`", compile.String(), "")
	row("`dbtls check`", check.String(), check.over(compile))
	if b.dbtAll != "" {
		dbt, err := measure(ctx, 1, false, b.project, "sh", "-c", b.dbtAll)
		if err != nil {
			return err
		}
		row("dbt", dbt.String(), dbt.over(compile))
	}
	return nil
}
