package timeline

// A Restore puts the files of a checkpoint back. The zero value is no restore.
type Restore struct {
	To string // the ID of the checkpoint
	// Paths holds the paths as the user typed them. It is empty for a restore of all files.
	Paths []string
}

// BeginRestore records that a restore is about to write its first file.
// If it is the user's, the latest checkpoint must hold the files as they are, because that is the way to undo it.
func (t *Timeline) BeginRestore(r Restore, byUser bool) {
	t.afterTask = nil
	t.Restoring = r
	if byUser {
		t.RecordUnwatched()
		t.checkpoints[len(t.checkpoints)-1].BeforeRestoring = r.To
	}
}

// RecordUndone records that --keep-best is putting the checkpoint with the ID to in the place of the current one.
func (t *Timeline) RecordUndone(to string) { t.checkpoints[t.current].UndoneTo = to }

// FinishRestore records that the restore of target has written its last file.
// result is nil if that has made the files those of a numbered checkpoint. Otherwise it gets one, as by [Timeline.Add].
func (t *Timeline) FinishRestore(target Checkpoint, result *Files, round int, byWorker bool) {
	isWhole := len(t.Restoring.Paths) == 0
	t.Restoring = Restore{}
	t.afterTask = nil
	if result != nil {
		t.Add(*result, round, byWorker)
		t.checkpoints[t.current].AfterRestoring = target.ID
	} else if isWhole && !target.IsOfTask() {
		t.current = t.positionOf(target.ID)
		t.RecordSeen(target.Fingerprint)
	}
}
