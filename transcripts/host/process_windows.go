package main

import (
	"os"
	"os/exec"
)

// No story is told on Windows, so these only let the host compile there.

func endWithChildren(*exec.Cmd) {}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
