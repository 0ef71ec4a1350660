package session

import (
	"testing"
	"testing/synctest"
	"time"

	"polder/internal/confirm"
	"polder/internal/refusal"
)

// tests/approval covers the rest. These timers outlast what it may take.

func TestAnApprovalLapsesAfterAMinute(t *testing.T) {
	approved := confirm.Answer{Outcome: confirm.Approved}
	if err := unlessApproved(approved, 59*time.Second, "this"); err != nil {
		t.Error(err)
	}
	if err := unlessApproved(approved, 61*time.Second, "this"); !refusal.Is(err, refusal.ConfirmationExpired) {
		t.Errorf("got %v", err)
	}
}

func TestARefusalBarsForTwoMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		facts := confirm.Question{Kind: confirm.LockedAction, Origin: "https://shop.example", Label: "Pay"}
		memory := refusalMemory{{facts: facts, at: time.Now(), explicit: true}}
		time.Sleep(119 * time.Second)
		if memory.bar(facts) == nil {
			t.Error("asked again too soon")
		}
		time.Sleep(2 * time.Second)
		if err := memory.bar(facts); err != nil {
			t.Error(err)
		}
	})
}
