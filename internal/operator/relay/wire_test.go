package relay

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

// However a stream arrives, it is split at each NUL and nowhere else.
func FuzzFraming(f *testing.F) {
	f.Add([]byte("{}\x00\x00{\"id\":1}\x00unfinished"), uint16(4), uint8(0))
	f.Add([]byte("abcd\x00"), uint16(4), uint8(0))
	f.Add([]byte("a\x00b\x00"), uint16(65535), uint8(70))
	f.Add([]byte("\x00next\x00"), uint16(9), uint8(128))
	f.Fuzz(func(t *testing.T, stream []byte, size uint16, leadingKiB uint8) {
		stream = append(bytes.Repeat([]byte("x"), int(leadingKiB)<<10), stream...)
		limit := 2 * int(size)
		frames := newFrameReader(iotest.HalfReader(bytes.NewReader(stream)), limit)
		pieces := bytes.Split(stream, []byte{0})
		for i, want := range pieces[:len(pieces)-1] {
			got, err := frames.next()
			if errors.Is(err, errTooLong) != (len(want) > limit) || !bytes.Equal(got, want[:min(len(want), limit)]) {
				t.Fatalf("frame %d has %d bytes (%v), want %d up to %d", i, len(got), err, len(want), limit)
			}
		}
		if _, err := frames.next(); !errors.Is(err, io.EOF) {
			t.Fatalf("an unfinished frame gave %v", err)
		}
	})
}

// What a client sends reaches the browser as one frame with the same meaning.
func FuzzMessage(f *testing.F) {
	f.Add([]byte(`{"id":1,"method":"A.b","params":{"text":"\u0000"},"sessionId":"S"}`))
	f.Add([]byte(`{"id":-1,"method":"\",\"id\":2","error":null}`))
	f.Add([]byte(`{"ID":3,"id":4,"params":[ ]}`))
	f.Fuzz(func(t *testing.T, frame []byte) {
		m, err := decode(frame)
		if err != nil {
			return
		}
		encoded, terminated := bytes.CutSuffix(m.encode(), []byte{0})
		again, err := decode(encoded)
		if err != nil || !terminated || bytes.IndexByte(encoded, 0) >= 0 || !cmp.Equal(again, m) {
			t.Fatalf("%q became %q (%v)", frame, encoded, err)
		}
	})
}

// No result that a page can shape makes the quick path take another session or id.
func FuzzReply(f *testing.F) {
	const session = `,"sessionId":"0123456789ABCDEF0123456789ABCDEF"`
	f.Add([]byte(`{"value":"x"}`), true)
	f.Add([]byte(`{"a":1`+session+`}`), false)
	f.Add([]byte(`{"a":1`+session+`}`), true)
	f.Fuzz(func(t *testing.T, result []byte, inSession bool) {
		if result = bytes.TrimSpace(result); !json.Valid(result) {
			return
		}
		frame := `{"id":7,"result":` + string(result)
		if inSession {
			frame += session
		}
		want, errWant := decode([]byte(frame + "}"))
		if got, err := decodeFromBrowser([]byte(frame + "}")); errWant == nil && (err != nil || !cmp.Equal(got, want)) {
			t.Fatalf("got %+v (%v), want %+v", got, err, want)
		}
	})
}

func TestAnotherAccountIsTurnedAway(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can connect as another account")
	}
	// An abstract socket has no mode, so only the check of the peer stands.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix"})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for _, uid := range []uintptr{0, 65534} {
		go func() {
			runtime.LockOSThread() // never unlocked, so the thread and its uid end here
			_, _, _ = unix.RawSyscall(unix.SYS_SETRESUID, ^uintptr(0), uid, ^uintptr(0))
			if conn, err := net.Dial("unix", listener.Addr().String()); err == nil {
				conn.Close()
			}
		}()
		conn, err := listener.AcceptUnix()
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		if err := checkPeer(conn); (err == nil) != (uid == 0) || err != nil && !strings.Contains(err.Error(), "65534") {
			t.Errorf("uid %d: %v", uid, err)
		}
	}
}
