package session

import (
	"bytes"
	"cmp"
	"encoding/json"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file rewrites an event of formats 1 to 3 as format 4 stores it. Those three differ from one another only by fields that each has added.

// An object is a JSON object that is being rewritten. Reading a key that it lacks gives the zero value.
type object map[string]any

func (o object) object(key string) object {
	inner, _ := o[key].(map[string]any)
	return inner
}

func (o object) objects(key string) (all []object) {
	list, _ := o[key].([]any)
	for _, item := range list {
		if inner, isObject := item.(map[string]any); isObject {
			all = append(all, inner)
		}
	}
	return all
}

func (o object) text(key string) string {
	value, _ := o[key].(string)
	return value
}

// replaceTexts replaces each text of the list under key by what convert makes of it.
func (o object) replaceTexts(key string, convert func(string) any) {
	list, _ := o[key].([]any)
	for i, item := range list {
		if value, isText := item.(string); isText {
			list[i] = convert(value)
		}
	}
}

// upgraded returns the body of an event of the given type in format 4.
func upgraded(eventType string, body json.RawMessage) (json.RawMessage, error) {
	upgrade, hasChanged := upgrades[eventType]
	if !hasChanged {
		return body, nil
	}
	var event object
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(&event); err != nil || event == nil {
		return body, err
	}
	upgrade(event)
	return json.Marshal(event)
}

var upgrades = map[string]func(event object){
	"set":           upgradeMeasurement,
	"edited":        upgradeMeasurement,
	"measured":      func(event object) { upgradeRun(event.object("run")) },
	"verified":      func(event object) { upgradeRun(event.object("evidence")) },
	"tested_before": upgradeStart,
	"audited":       upgradeAudit,
	"outdated":      upgradeOutdated,
}

func upgradeOutdated(event object) {
	if event["forGap"] == true {
		event["why"] = goal.WhyGapOpen
	}
}

func upgradeMeasurement(event object) { upgradeRun(event.object("measurement").object("run")) }

// recorded returns the cause for which an older format stored only a sentence. It returns nil if there is no sentence.
func recorded(sentence string) object {
	if sentence == "" {
		return nil
	}
	return object{"kind": testrun.Recorded, "detail": sentence}
}

// upgradeRun gives a run the status that its exit code and its problem implied. The run may be nil.
func upgradeRun(run object) {
	if run.text("command") == "" {
		return
	}
	problem := cmp.Or(run.text("problem"), run.text("notMade"))
	run["cause"] = recorded(problem)
	run["doubt"] = recorded(run.text("doubt"))
	switch exit := run["exit"]; {
	case run["timedOut"] == true:
		run["status"] = testrun.TimedOut
		run["cause"] = object{"kind": testrun.TooSlow, "detail": problem}
	case problem != "":
		run["status"] = testrun.NotRun
	case exit == nil, exit == json.Number("0"):
		run["status"] = testrun.Passed
	default:
		run["status"] = testrun.Failed
	}
	if run["noTests"] == true && run["tests"] == nil {
		run["tests"] = object{"runner": testrun.NoRunner}
	}
}

func upgradeStart(event object) {
	runs := []object{}
	for _, before := range event.objects("runs") {
		run := before.object("run")
		if run == nil {
			continue
		}
		upgradeRun(run)
		run["place"] = testrun.AtStart
		run["seconds"] = before["seconds"]
		run["outdated"] = before["unusable"]
		if why := before.text("notRun"); why != "" && run["status"] != testrun.TimedOut {
			run["status"] = testrun.NotRun
			run["cause"] = recorded(why)
		}
		if before["pristine"] != true {
			run["doubt"] = object{"kind": testrun.WorkBegun}
		}
		runs = append(runs, run)
	}
	event["runs"] = runs
	event["tooLate"] = recorded(event.text("tooLate"))
	event.replaceTexts("refused", func(sentence string) any { return object{"cause": recorded(sentence)} })
}

func upgradeAudit(event object) {
	upgradeMeasurement(event)
	for _, run := range event.objects("evidence") {
		upgradeRun(run)
	}
	proof := event.object("proof")
	if proof == nil {
		return
	}
	for _, trial := range proof.objects("trials") {
		upgradeRun(trial)
		trial["place"] = trial["kind"]
	}
	for _, result := range proof.objects("suites") {
		upgradeSuiteResult(result)
	}
	proof.replaceTexts("noCall", func(command string) any {
		return object{"suite": command, "run": object{"command": command, "cause": object{"kind": testrun.NoCall}}}
	})
	withoutCall, _ := proof["noCall"].([]any)
	suites, _ := proof["suites"].([]any)
	proof["suites"] = append(suites, withoutCall...)
	proof.replaceTexts("gaps", func(sentence string) any { return recordedGap(sentence) })
	for _, key := range []string{"originalTests", "originalCode"} {
		if comparison := proof.object(key); comparison != nil {
			comparison["cause"] = recorded(comparison.text("why"))
		}
	}
}

func recordedGap(sentence string) object {
	if sentence == "" {
		return nil
	}
	return object{"kind": suites.GapRecorded, "cause": recorded(sentence)}
}

func upgradeSuiteResult(result object) {
	run := result.object("run")
	upgradeRun(run)
	if run.text("command") == "" {
		run = object{"command": result.text("suite")}
		result["run"] = run
	}
	if why := result.text("notRun"); why != "" {
		run["status"] = testrun.NotRun
		run["cause"] = recorded(why)
	}
	if result.text("noOriginal") != "" {
		// These failed the audit for want of a run on the original files, and are not known to be regressions.
		delete(result, "broken")
	}
	switch {
	case result["typed"] == true:
		run["author"] = testrun.ByUser
	case result["byWorker"] == true:
		run["author"] = testrun.ByWorker
	default:
		run["author"] = testrun.ByProject
	}
	// The result was judged by other rules, so no later audit may reuse it.
	run["outdated"] = true
	result["gap"] = recordedGap(cmp.Or(result.text("gap"), result.text("incomparable")))
	for _, key := range []string{"newRed", "oldRed", "flaky"} {
		result.replaceTexts(key, func(title string) any { return object{"name": title} })
	}
}
