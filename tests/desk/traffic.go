package desk

import (
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"polder/tests/rig"
)

// Question is a call that put a portal dialog or a notification on the screen.
type Question struct {
	// Text is its title and body, one below the other.
	Text string
	// Actions are a notification's keys and labels, in turn.
	Actions []string
	// Sender and Serial identify the call.
	Sender string
	Serial uint32
}

// traffic is what a monitor of the bus has seen.
type traffic struct {
	mu        sync.Mutex
	questions []Question
	flushes   int
}

func watch(d *Desk) *traffic {
	d.t.Helper()
	monitor := d.Connect()
	rules := []string{"member=AccessDialog", "member=Notify", "member=GetId"}
	if err := monitor.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err; err != nil {
		d.t.Fatal(err)
	}
	messages := make(chan *dbus.Message, 256)
	monitor.Eavesdrop(messages)
	seen := &traffic{}
	go func() {
		for message := range messages {
			seen.record(message)
		}
	}()
	return seen
}

func (seen *traffic) record(message *dbus.Message) {
	seen.mu.Lock()
	defer seen.mu.Unlock()
	q := Question{Serial: message.Serial()}
	q.Sender, _ = message.Headers[dbus.FieldSender].Value().(string)
	var parts []any
	switch message.Headers[dbus.FieldMember].Value() {
	case "AccessDialog":
		parts = message.Body[3:6]
	case "Notify":
		parts = message.Body[3:5]
		q.Actions, _ = message.Body[5].([]string)
	case "GetId":
		seen.flushes++
		return
	default:
		return
	}
	for _, part := range parts {
		text, _ := part.(string)
		q.Text = strings.TrimSpace(q.Text + "\n" + text)
	}
	seen.questions = append(seen.questions, q)
}

func (seen *traffic) read() ([]Question, int) {
	seen.mu.Lock()
	defer seen.mu.Unlock()
	return slices.Clone(seen.questions), seen.flushes
}

// Questions returns every question sent over the bus so far.
func (d *Desk) Questions() []Question {
	d.t.Helper()
	// The monitor sees calls in order, so once it has seen this one it has seen them all.
	_, before := d.traffic.read()
	if err := d.conn.BusObject().Call("org.freedesktop.DBus.GetId", 0).Err; err != nil {
		d.t.Fatal(err)
	}
	var questions []Question
	rig.Eventually(d.t, "the bus monitor", func() bool {
		var after int
		questions, after = d.traffic.read()
		return after > before
	})
	return questions
}
