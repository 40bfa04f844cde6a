// Command npm stands in for `npm test` and `npm run NAME` in the transcripts.
// The real one takes longer to start than a whole story, and its output depends on its version.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func main() {
	words := slices.DeleteFunc(os.Args[1:], func(word string) bool { return word == "run" || word == "--" })
	name := words[0]
	description, _ := os.ReadFile("package.json") // Without it, the script is missing.
	script := gjson.GetBytes(description, "scripts."+name)
	if !script.Exists() {
		fmt.Fprintf(os.Stderr, "npm error Missing script: %q\n", name)
		os.Exit(1)
	}
	command := strings.Join(append([]string{script.Str}, words[1:]...), " ")
	fmt.Printf("\n> %s\n> %s\n\n", name, command)
	shell := exec.CommandContext(context.Background(), "sh", "-c", command)
	shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
	_ = shell.Run() // The exit code tells.
	os.Exit(shell.ProcessState.ExitCode())
}
