package project

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichCommandsResetFiles(t *testing.T) {
	for command, resets := range map[string]bool{
		"git reset --hard HEAD~1": true,
		"make && git -C . stash":  true,
		"git status; make reset":  false,
		"git commit -am more":     false,
	} {
		assert.Equal(t, resets, ResetsFiles(command), command)
	}
}
