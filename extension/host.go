package extension

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-goal/audit"
	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/session"
)

// A host is the agent that the plugin serves.
type host interface {
	entries(ctx context.Context, from int) (entryPage, error)
	append(ctx context.Context, branch int, data session.Data) (session.Stamp, error)
	show(display)
	confirm(ctx context.Context, question dialog) (bool, error)
	// choose returns an empty string if the user cancels.
	choose(ctx context.Context, question dialog, options ...string) (string, error)
	edit(ctx context.Context, question dialog) (*string, error)
	models(ctx context.Context) (modelList, error)
	run(ctx context.Context, command audit.Command) (audit.Result, error)
	complete(ctx context.Context, branch, since int, request evaluator.Request) (evaluator.Reply, error)
	talk(ctx context.Context, since int) (audit.Talk, error)
	calls(ctx context.Context, since, from, count int) ([]evaluator.PastCall, error)
}

// remote is the host at the other end of a connection.
type remote struct{ conn *rpc.Conn }

type fields = map[string]any

func call[R any](ctx context.Context, r remote, method string, params any) (result R, err error) {
	if err := r.conn.Call(ctx, method, params, &result); err != nil {
		return *new(R), err
	}
	return result, nil
}

func (r remote) entries(ctx context.Context, from int) (entryPage, error) {
	return call[entryPage](ctx, r, "session/entries", fields{"from": from})
}

func (r remote) append(ctx context.Context, branch int, data session.Data) (session.Stamp, error) {
	return call[session.Stamp](ctx, r, "session/append", fields{"branch": branch, "data": data})
}

func (r remote) talk(ctx context.Context, since int) (audit.Talk, error) {
	return call[audit.Talk](ctx, r, "session/talk", fields{"since": since})
}

func (r remote) calls(ctx context.Context, since, from, count int) ([]evaluator.PastCall, error) {
	return call[[]evaluator.PastCall](ctx, r, "session/calls", fields{"since": since, "from": from, "count": count})
}

func (r remote) show(d display) { r.conn.Notify("ui/show", d) }

func (r remote) confirm(ctx context.Context, question dialog) (bool, error) {
	return call[bool](ctx, r, "ui/confirm", question)
}

func (r remote) choose(ctx context.Context, question dialog, options ...string) (string, error) {
	return call[string](ctx, r, "ui/select", fields{"title": question.Title, "text": question.Text, "options": options})
}

func (r remote) edit(ctx context.Context, question dialog) (*string, error) {
	return call[*string](ctx, r, "ui/edit", question)
}

func (r remote) models(ctx context.Context) (modelList, error) {
	return call[modelList](ctx, r, "model/list", fields{})
}

func (r remote) complete(ctx context.Context, branch, since int, request evaluator.Request) (evaluator.Reply, error) {
	return call[evaluator.Reply](ctx, r, "model/complete", fields{"branch": branch, "since": since, "request": request})
}

func (r remote) run(ctx context.Context, command audit.Command) (audit.Result, error) {
	return call[audit.Result](ctx, r, "shell/run", command)
}

// auditHost gives one audit access to the host, for one branch and one goal.
type auditHost struct {
	host          host
	branch, since int
}

func (h auditHost) Run(ctx context.Context, command audit.Command) (audit.Result, error) {
	return h.host.run(ctx, command)
}

func (h auditHost) Complete(ctx context.Context, request evaluator.Request) (evaluator.Reply, error) {
	return h.host.complete(ctx, h.branch, h.since, request)
}

func (h auditHost) Talk(ctx context.Context) (audit.Talk, error) { return h.host.talk(ctx, h.since) }

func (h auditHost) Calls(ctx context.Context, from, count int) ([]evaluator.PastCall, error) {
	return h.host.calls(ctx, h.since, from, count)
}

func (h auditHost) Model(ctx context.Context, name string) (evaluator.Model, error) {
	list, err := h.host.models(ctx)
	if err != nil {
		return evaluator.Model{}, err
	}
	model, ok := list.find(name)
	if !ok {
		return model, fmt.Errorf("the model %q is unknown to Pi, or has no credentials", name)
	}
	return model, nil
}

// find looks a model up by its full name; an empty one is the session's.
func (l modelList) find(name string) (evaluator.Model, bool) {
	if name == "" {
		name = l.Current
	}
	i := slices.IndexFunc(l.Models, func(m evaluator.Model) bool { return m.Name == name })
	if i < 0 {
		return evaluator.Model{}, false
	}
	return l.Models[i], true
}

// usedUnder lists the worker's model and then, if that is another, the evaluator's. It leaves out a model that is not known.
func (l modelList) usedUnder(contract goal.Contract) []evaluator.Model {
	var used []evaluator.Model
	for _, name := range slices.Compact([]string{l.Current, cmp.Or(contract.Auditor, l.Current)}) {
		if model, known := l.find(name); known {
			used = append(used, model)
		}
	}
	return used
}
