package rig

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/coder/websocket"
)

// prelude gives each page report(text), which tells the server before it returns.
const prelude = `<!doctype html><meta charset="utf-8"><script>
function report(text) { const r = new XMLHttpRequest(); r.open("POST", "/report", false); r.send(String(text)); }
</script>`

// Web is a loopback server for a test's pages. It plays every *.test site, and keeps what it receives.
type Web struct {
	*http.ServeMux
	server *httptest.Server

	mu       sync.Mutex
	pages    int
	received []Received
}

// Received is a request that reached the server.
type Received struct {
	Method, Host, Path, Query, Body string
}

// NewWeb starts a server for one test. A path without a handler answers with a page that says "Received".
func NewWeb(t testing.TB) *Web {
	w := &Web{ServeMux: http.NewServeMux()}
	w.HandleFunc("/", receive)
	w.server = httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		body, _ := io.ReadAll(in.Body)
		w.mu.Lock()
		w.received = append(w.received, Received{in.Method, in.Host, in.URL.Path, in.URL.RawQuery, string(body)})
		w.mu.Unlock()
		w.ServeHTTP(out, in)
	}))
	// The browser retries a download that was cut off, and Close would wait for that request's handler.
	serving, stop := context.WithCancel(context.Background())
	w.server.Config.BaseContext = func(net.Listener) context.Context { return serving }
	w.server.Start()
	t.Cleanup(func() {
		stop()
		w.server.CloseClientConnections()
		w.server.Close()
	})
	return w
}

// receive accepts a WebSocket too: the browser delays a page's sockets once many have failed.
func receive(out http.ResponseWriter, in *http.Request) {
	if in.Header.Get("Upgrade") != "websocket" {
		writePage(out, "<title>Done</title><h1>Received</h1>")
	} else if conn, err := websocket.Accept(out, in, &websocket.AcceptOptions{OriginPatterns: []string{"*"}}); err == nil {
		_ = conn.CloseNow()
	}
}

func writePage(out http.ResponseWriter, html string) {
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(out, prelude+html)
}

// Site returns the origin of a host such as "shop.test".
func (w *Web) Site(host string) string { return Site(w.server, host) }

// Page serves HTML at a path of its own on every host, and returns that path.
func (w *Web) Page(html string) string {
	w.mu.Lock()
	w.pages++
	path := fmt.Sprint("/page", w.pages)
	w.mu.Unlock()
	w.HandleFunc(path, func(out http.ResponseWriter, _ *http.Request) { writePage(out, html) })
	return path
}

// Requests returns those that came for a path, or all of them for "".
func (w *Web) Requests(path string) []Received {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.received), func(r Received) bool { return path != "" && r.Path != path })
}

// Reports returns what pages have passed to report, in order.
func (w *Web) Reports() []string {
	var texts []string
	for _, r := range w.Requests("/report") {
		texts = append(texts, r.Body)
	}
	return texts
}

// Forget drops the requests received so far.
func (w *Web) Forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.received = nil
}

// HangUp drops the connections that are open.
func (w *Web) HangUp() { w.server.CloseClientConnections() }
