package rig

import (
	"errors"
	"fmt"
	"os"
	"testing"
)

// Main is the TestMain of a package whose tests share one running rig, which it puts in shared.
func Main(m *testing.M, shared **Rig, browserFlags ...string) {
	status := 1
	r, err := New()
	if err == nil {
		*shared = r
		if err = r.Up(browserFlags...); err == nil {
			status = m.Run()
		}
		err = errors.Join(err, r.Close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}
