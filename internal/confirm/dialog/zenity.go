package dialog

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"polder/internal/confirm"
	"polder/internal/desktop"
)

// zenity shows the text box, whose OK button refuses. An extra button ends it
// with status 1 and its label on stdout; so does Escape, without the label.
func zenity(ctx context.Context, env desktop.Env, p confirm.Prompt, shown func()) (confirm.Outcome, error) {
	// The text goes through a pipe, where other accounts cannot read it.
	text, err := filledPipe(strings.Join(p.Lines(), "\n"))
	if err != nil {
		return "", err
	}
	defer text.Close()

	const frame, line = 130, 26 // pixels, in the default font
	height := min(frame+line*len(p.Lines()), 700)
	args := []string{
		"--text-info", "--title=" + p.Title, "--width=620", "--height=" + strconv.Itoa(height),
		"--ok-label=" + p.Refuse, "--cancel-label=" + p.Close,
	}
	for _, grant := range p.Grants {
		args = append(args, "--extra-button="+grant.Label)
	}
	watching, stopWatching := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { callOnceRead(watching, text, shown) })
	ended, err := run(ctx, env, text, "zenity", args...)
	stopWatching()
	watcher.Wait()

	if err != nil {
		return "", err
	}
	if isUnread(text) && ended.answer == "" && ended.stderr != "" {
		return "", errors.New("could not open the display")
	}
	for _, grant := range p.Grants {
		if ended.code == 1 && ended.answer == grant.Label {
			return grant.Outcome, nil
		}
	}
	return confirm.Refused, nil
}

// filledPipe relies on a prompt being far smaller than a pipe's buffer.
func filledPipe(content string) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_, err = writer.WriteString(content)
	if err = errors.Join(err, writer.Close()); err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	return reader, nil
}

// callOnceRead finds the moment the window appears, however slow zenity is to
// start: it reads its text only then.
func callOnceRead(ctx context.Context, pipe *os.File, shown func()) {
	defer shown()
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for isUnread(pipe) {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

func isUnread(pipe *os.File) bool {
	waiting, err := unix.IoctlGetInt(int(pipe.Fd()), unix.TIOCINQ)
	return err == nil && waiting > 0
}
