package httpserver

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"polder/internal/refusal"
	"polder/internal/sessionstore"
)

// door decides whether a request reaches a session, and which.
type door struct {
	hosts       []string
	certificate *certificate
	sessions    *registry
	failures    failures
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// It also bounds the reading of a body that is refused.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(readPatience))
	switch {
	case !d.isOurHost(r):
		http.Error(w, "This server does not go by that name. The operator can add it with --allow-host.", http.StatusForbidden)
	case !isSameOrigin(r):
		http.Error(w, "Requests from web pages are refused.", http.StatusForbidden)
	case r.URL.Path != Path:
		http.Error(w, "Polder speaks MCP at "+Path+".", http.StatusNotFound)
	default:
		if s := d.authenticate(w, r); s != nil && readBody(w, r) {
			_ = control.SetReadDeadline(time.Time{})
			s.ServeHTTP(w, r)
		}
	}
}

// isOurHost defeats DNS rebinding. The port is not compared, as a container or a tunnel maps it.
func (d *door) isOurHost(r *http.Request) bool {
	host := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
	if ip := net.ParseIP(host); ip != nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if ip.IsLoopback() || (local != nil && local.IP.Equal(ip)) {
			return true
		}
	}
	named := func(name string) bool { return strings.EqualFold(name, host) }
	return named("localhost") || slices.ContainsFunc(d.hosts, named) || d.certificate.covers(host)
}

// isSameOrigin lets through clients that are not browsers. The server has no page of its own.
func isSameOrigin(r *http.Request) bool {
	return !slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool {
		return !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
	})
}

// authenticate returns the token's session, or answers the request itself. A
// good token always passes: on loopback or behind a proxy all clients share an
// address, and one of them must not be able to lock the others out.
func (d *door) authenticate(w http.ResponseWriter, r *http.Request) *endpoint {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	err := sessionstore.ErrUnknown
	if strings.EqualFold(scheme, "Bearer") {
		var s *endpoint
		if s, err = d.sessions.find(sessionstore.DigestOf(strings.TrimSpace(token)), d.failures.wait(peer.Addr(), time.Now()) > 0); err == nil {
			return s
		}
	}
	if wait := d.failures.wait(peer.Addr(), time.Now()); wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait/time.Second)+1))
		http.Error(w, "Too many requests without a good token came from this address.", http.StatusTooManyRequests)
		return nil
	}
	d.failures.add(peer.Addr(), time.Now())
	if !errors.Is(err, sessionstore.ErrUnknown) {
		// The caller is a stranger so far, and gets the code without the paths.
		slog.Warn("a token cannot be checked", "from", peer.Addr(), "cause", err)
		http.Error(w, string(refusal.From(err).Code)+": tokens cannot be checked now. The operator can run: polder check", http.StatusServiceUnavailable)
		return nil
	}
	slog.Warn("refused a request without a good token", "from", peer.Addr())
	w.Header().Set("WWW-Authenticate", `Bearer realm="Polder"`)
	http.Error(w, "Send Authorization: Bearer TOKEN, with a token from: polder session add NAME", http.StatusUnauthorized)
	return nil
}

// readBody takes in the whole body while the deadline for reading stands.
func readBody(w http.ResponseWriter, r *http.Request) bool {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "A request may not exceed 1 MiB.", http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "The request's body did not arrive.", http.StatusBadRequest)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return err == nil
}
