package hosted

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"polder/tests/rig"
)

// slowLink stands between the servers and the relay, and plays a browser that is slow to make pages.
type slowLink struct {
	// hold keeps each request for a page waiting until it returns.
	hold           atomic.Pointer[func()]
	asked, closing atomic.Int64
}

func interpose(t *testing.T, r *rig.Rig) *slowLink {
	t.Helper()
	link, relay := &slowLink{}, r.Vault.RelaySocket()+".real"
	must(t, os.Rename(r.Vault.RelaySocket(), relay))
	listener, err := r.Vault.ListenRelay()
	must(t, err)
	t.Cleanup(func() {
		must(t, listener.Close())
		must(t, os.Rename(relay, r.Vault.RelaySocket()))
	})
	go func() {
		for {
			server, err := listener.Accept()
			if err != nil {
				return
			}
			go link.carry(server, relay)
		}
	}()
	return link
}

func (l *slowLink) carry(server net.Conn, relay string) {
	defer server.Close()
	browser, err := net.Dial("unix", relay)
	if err != nil {
		return
	}
	defer browser.Close()
	go func() { _, _ = io.Copy(server, browser) }()
	for calls := bufio.NewReader(server); ; {
		call, err := calls.ReadBytes(0)
		if err != nil {
			return
		}
		if bytes.Contains(call, []byte("Target.closeTarget")) {
			l.closing.Add(1)
		}
		if hold := l.hold.Load(); hold != nil && bytes.Contains(call, []byte("Target.createTarget")) {
			l.asked.Add(1)
			go func() {
				(*hold)()
				_, _ = browser.Write(call)
			}()
		} else {
			_, _ = browser.Write(call)
		}
	}
}

func TestASlowBrowserIsNotAskedForEverMorePages(t *testing.T) {
	t.Parallel()
	web := rig.NewWeb(t)
	shop, login := web.Site("shop.test"), web.Site("login.test")
	r := rig.Start(t)
	operator := r.Dial(t)
	link := interpose(t, r)
	s := serveOn(t, r, r.Profile(t, nil), nil)
	a := s.connect(s.add(shop, login))
	a.Go(login + web.Page(`<p>In</p><script>onpagehide = () => localStorage.who = "passer"</script>`))
	saved := func(text string) func() bool {
		return func() bool {
			data, _ := os.ReadFile(filepath.Join(a.dir, "site-data.json"))
			return strings.Contains(string(data), text)
		}
	}
	held := func() (release func()) {
		released := make(chan struct{})
		link.asked.Store(0)
		link.closing.Store(0)
		link.hold.Store(new(func() { <-released }))
		release = sync.OnceFunc(func() { close(released) })
		t.Cleanup(release)
		return release
	}

	t.Run("the page of a cancelled call is closed when it comes", func(t *testing.T) {
		before, release := len(operator.Pages()), held()
		ctx, cancel := context.WithCancel(t.Context())
		a.begin(ctx, "open_tab", rig.Args{"url": shop})
		rig.Eventually(t, "the request for a page", func() bool { return link.asked.Load() == 1 })
		cancel()
		a.Do("list_tabs", nil) // its turn comes once that call has ended
		release()
		rig.Eventually(t, "the page to be closed", func() bool { return link.closing.Load() == 1 && len(operator.Pages()) == before })
	})

	t.Run("reading the storage of a site that was left waits for its one page", func(t *testing.T) {
		release := held()
		// Its cookie comes between calls, and later than a single save would have waited.
		a.Go(shop + web.Page(`<p>Shop</p><script>setTimeout(() => document.cookie = "late=1", 8000)</script>`))
		rig.Eventually(t, "the cookie to be saved meanwhile", saved(`"late"`))
		release()
		rig.Eventually(t, "the storage to be read and saved", func() bool { return link.closing.Load() > 0 && saved("passer")() })
		if asked := link.asked.Load(); asked != 1 {
			t.Errorf("the browser was asked for %d pages", asked)
		}
	})
}
