package session

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"polder/internal/reply"
)

func TestAPanicIsAnInternalErrorThatQuotesNothing(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	s := New(Options{ProfilePath: filepath.Join(t.TempDir(), "none.json"), Format: reply.Text})
	status := func() Result {
		turn := s.Queue()
		defer turn.End()
		return turn.Call(context.Background(), Request{Tool: statusTool})
	}

	sound := operations[statusTool]
	operations[statusTool] = operation{Reads, func(*call) error { panic("words of a page") }}
	failed := status()
	operations[statusTool] = sound

	if !failed.IsError || !strings.HasPrefix(failed.Text, "refused internal_error") || strings.Contains(failed.Text+log.String(), "words of a page") {
		t.Errorf("the result is %q, and the log %q", failed.Text, log.String())
	}
	if !strings.Contains(log.String(), "call_test.go") {
		t.Errorf("the log has no stack: %q", log.String())
	}
	if next := status(); next.IsError {
		t.Errorf("the next call ended in %q", next.Text)
	}
}
