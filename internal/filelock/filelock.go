// Package filelock takes advisory locks with a deadline. The kernel drops
// them with their holder, so a crash leaves no lock behind.
package filelock

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// ErrBusy means that another holder kept the lock past the deadline.
var ErrBusy = errors.New("locked by another process")

// Lock takes the exclusive lock on an open file or directory. Closing the file
// releases it too.
func Lock(file *os.File, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if !errors.Is(err, unix.EWOULDBLOCK) && !errors.Is(err, unix.EINTR) {
			return err
		}
		if time.Now().After(deadline) {
			return ErrBusy
		}
		time.Sleep(pause)
	}
}

// Unlock releases the lock. It can fail only on a closed file, which holds none.
func Unlock(file *os.File) {
	_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
}
