package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"polder/internal/browser"
	"polder/internal/journal"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/reply"
	"polder/internal/vault"
)

// leastTime is what a call needs to have left when its turn comes.
const leastTime = 3 * time.Second

// call is one tool call on its way through the pipeline.
type call struct {
	*Session
	request Request
	args    Args
	// client ends when the client cancels, and ctx also at the deadline.
	client, ctx context.Context
	deadline    time.Time

	profilePath string
	profile     *profile.Profile
	vault       *vault.Vault
	journal     *journal.Writer

	tab   *tab
	reply reply.Reply
	entry journal.Entry
	form  *Form
	// evidenceDir is relative to the vault's evidence directory.
	evidenceDir string
	// answers counts those that the call has had from the operator.
	answers int
	// acted is true once something may have reached a page.
	acted bool
	// counted is true once the call has used its one action of the session's limit.
	counted bool
	// actedIn is the document of the last gesture, if it had one.
	actedIn *browser.Document
	// expectsNoChange is true if a view that stays as it was is no news.
	expectsNoChange bool
}

// Call waits for the turn and runs the request. The calls before it have
// earlier deadlines, so the wait is bounded.
func (t *Turn) Call(client context.Context, request Request) Result {
	<-t.ready
	ctx, cancel := context.WithDeadline(client, t.deadline)
	defer cancel()
	began := time.Now()
	id := began.UTC().Format("150405-") + strings.ToLower(rand.Text()[:8])
	c := &call{Session: t.session, request: request, args: request.Args, client: client, ctx: ctx, deadline: t.deadline}
	c.reply.Server = reply.Server{Tool: request.Tool, OperationID: id}
	c.entry = journal.Entry{Operation: id, Session: c.options.Name, Tool: request.Tool, Mark: c.args.Mark, Intent: c.modelText()}

	err := c.guarded(c.run)
	err = errors.Join(err, c.guarded(c.tidy))
	if err != nil {
		c.reply.Refusal = c.explain(err)
		if !c.acted {
			c.reply.Server.Done = "" // tools word it before they act
		}
	}
	c.entry.DurationMS = time.Since(began).Milliseconds()
	c.closeJournal()
	return Result{Result: c.exit.Render(&c.reply), Form: c.form}
}

// guarded turns a panic into an error. Its value may hold a page's words, so only the stack is logged.
func (c *call) guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a call panicked", "tool", c.request.Tool, "stack", string(debug.Stack()))
			err = fmt.Errorf("the server failed with a %T", cause)
		}
	}()
	return work()
}

func (c *call) run() error {
	op, known := operations[c.request.Tool]
	if !known {
		return invalid("there is no such tool").WithFix("List the tools again.")
	}
	if c.request.Tool == statusTool && c.request.Invalid == nil {
		return op.run(c)
	}
	err := c.openStores()
	switch {
	case c.request.Invalid != nil:
		return c.request.Invalid
	case err != nil:
		return err
	case c.client.Err() != nil:
		return c.client.Err()
	case time.Until(c.deadline) < leastTime:
		return refusal.New(refusal.WaitTimeout, "the calls before this one took all of its time, so nothing was done").WithFix("Call it again.")
	}
	if err := c.attach(); err != nil {
		return err
	}
	c.reportNotices()
	return op.run(c)
}

// openStores loads the profile, proves the vault, and proves that the call can be journaled.
func (c *call) openStores() (err error) {
	if c.profilePath, err = profile.Path(c.options.ProfilePath); err != nil {
		return err
	}
	if err := c.loadProfile(); err != nil {
		return err
	}
	if c.vault, err = c.openVault(); err != nil {
		return err
	}
	if c.journal, err = journal.Open(c.vault.Journal()); err == nil {
		c.watchRules()
	}
	return err
}

// tidy tells what happened during the call, and frees what it held.
func (c *call) tidy() error {
	if c.browser == nil || c.journal == nil {
		return nil
	}
	if !c.isFull() {
		c.reportNotices()
	}
	if c.tab != nil {
		c.describeTab()
		c.tab.Release()
	}
	c.forgetGone()
	c.saveSiteData()
	if err := c.browser.RecordTabs(c.ledgerDir()); err != nil {
		c.unjournaled = append(c.unjournaled, "the list of this server's tabs could not be saved")
	}
	return nil
}

// explain gives any error a code and a next step.
func (c *call) explain(err error) *refusal.Error {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refused
	}
	switch {
	case errors.Is(err, context.Canceled):
		return refusal.New(refusal.WaitTimeout, "the call was cancelled")
	case errors.Is(err, context.DeadlineExceeded):
		return refusal.New(refusal.TabUnresponsive, "the page did not answer in time").WithFix("Call observe to see how it stands.")
	case errors.Is(err, browser.ErrGone):
		return refusal.New(refusal.ElementStale, "the page changed during the call").WithFix("Call observe.")
	}
	slog.Error("a call failed", "tool", c.request.Tool, "error", c.exit.Line(err.Error(), 500))
	return refusal.From(err).WithFix("Look with observe before you try again.")
}

// record appends a line, through the same scrubbing as a result.
func (c *call) record(entry journal.Entry) error {
	const longest = 500
	entry.Notices = slices.Clone(entry.Notices)
	for i, notice := range entry.Notices {
		entry.Notices[i] = c.exit.Line(notice, longest)
	}
	for _, text := range []*string{&entry.Origin, &entry.Role, &entry.Name, &entry.Intent} {
		*text = c.exit.Line(*text, longest)
	}
	if entry.Address != "" {
		entry.Address = c.exit.Line(c.reader.Secrets.Address(entry.Address), longest)
	}
	return c.journal.Append(entry)
}

func (c *call) closeJournal() {
	if c.journal == nil {
		return
	}
	defer c.journal.Close()
	entry := c.entry
	entry.Notices = slices.Concat(c.unjournaled, c.reply.Server.Notices)
	switch {
	case c.reply.Refusal == nil:
		entry.Outcome = journal.OK
	case c.client.Err() != nil && !c.acted:
		entry.Outcome = journal.Cancelled
	default:
		entry.Outcome = string(c.reply.Refusal.Code)
	}
	switch err := c.record(entry); {
	case err == nil:
		c.unjournaled = nil
	case c.acted:
		c.reply.Notify("warning: this call acted, but could not be journaled. " + reply.ProblemOf(refusal.From(err)).Message)
	case c.request.Tool != statusTool:
		c.reply = reply.Reply{Server: reply.Server{Tool: entry.Tool, OperationID: entry.Operation}, Refusal: refusal.From(err)}
	}
}

// modelText is how the model itself describes the call.
func (c *call) modelText() string {
	texts := []string{c.args.Summary, c.args.Reason, c.args.Label, c.args.Intent}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " · ")
}

func (c *call) done(format string, args ...any) { c.reply.Server.Done = fmt.Sprintf(format, args...) }

func (c *call) notify(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(c.reply.Server.Notices, notice) {
		c.reply.Notify(notice)
	}
}

// notifyOf passes on a refusal that does not undo what the call did.
func (c *call) notifyOf(err error) {
	problem := reply.ProblemOf(c.explain(err))
	c.notify("%s", problem.Sentence())
}

func invalid(format string, args ...any) *refusal.Error {
	return refusal.New(refusal.InvalidArguments, format, args...)
}
