package hashes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/hashes"
)

func TestWhatCommandsWriteInTurnIsStillTheSameWork(t *testing.T) {
	lineage := hashes.Lineage{}
	lineage.Add("worked", "built")
	lineage.Add("built", "tested")
	assert.Equal(t, hashes.Fingerprint("worked"), lineage.Work("tested"))
	assert.True(t, lineage.IsSameWork("built", "tested"))
	assert.False(t, lineage.IsSameWork("built", "edited"))
}

func TestUnknownFilesAreTheSameAsNoOthers(t *testing.T) {
	lineage := hashes.Lineage{}
	lineage.Add("worked", "")
	assert.False(t, lineage.IsSameWork("worked", ""))
	assert.False(t, lineage.IsSameWork("", ""))
}
