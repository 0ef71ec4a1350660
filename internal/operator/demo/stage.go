// Package demo shows the whole job on a built-in shop, by driving the real
// polder-mcp as an MCP client would.
package demo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"polder/internal/credential"
	"polder/internal/operator/clients"
	"polder/internal/operator/console"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/shell"
	"polder/internal/vault"
	"polder/internal/version"
)

// Options say how to run the demo.
type Options struct {
	Headless bool
	// OutDir receives observe.png.
	OutDir string
	Out    *console.Stream
}

// stage is all that the demo sets up for itself.
type stage struct {
	Options
	polder, server, profilePath string

	shop                *shop
	shopSite, otherSite string
	otherRequests       atomic.Int64
	client              *mcp.ClientSession
	steps               int
}

// Run plays the demo, and takes down all that it set up, even if ctx has ended.
func Run(ctx context.Context, options Options) (err error) {
	s := &stage{Options: options, shop: newShop()}
	if s.polder, err = os.Executable(); err != nil {
		return err
	}
	if s.server, err = clients.ServerProgram(); err != nil {
		return err
	}
	if err := os.MkdirAll(s.OutDir, 0o700); err != nil {
		return unwritable(err)
	}
	dir, err := os.MkdirTemp("", "polder-demo-")
	if err != nil {
		return err
	}
	s.profilePath = filepath.Join(dir, "profile.json")
	defer func() {
		if closing := s.takeDown(dir); closing != nil {
			err = errors.Join(closing, err)
		} else if err == nil {
			s.Out.Line("\nThe demo's vault, profile and browser are gone.")
		}
	}()

	var stopShop, stopOther func() error
	if s.shopSite, stopShop, err = serve(s.shop.handler()); err != nil {
		return err
	}
	defer func() { _ = stopShop() }()
	if s.otherSite, stopOther, err = serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { s.otherRequests.Add(1) })); err != nil {
		return err
	}
	defer func() { _ = stopOther() }()

	if err := s.setUp(ctx); err != nil {
		return err
	}
	return s.play(ctx)
}

func unwritable(err error) error {
	return refusal.New(refusal.InvalidArguments, "observe.png cannot be saved: %w", err).WithFix("Name a directory where you can write, with --out.")
}

// operate runs the operator's command on the demo's own profile.
func (s *stage) operate(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, s.polder, append([]string{"--profile", s.profilePath}, args...)...)
	// Interrupted, it clears up what it had begun.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	output, err := cmd.CombinedOutput()
	said := strings.TrimSpace(string(output))
	if err == nil || ctx.Err() != nil {
		return said, ctx.Err()
	}
	_, complaint, _ := strings.Cut(said, "polder: ")
	diagnosis, fix, _ := strings.Cut(complaint, "\n")
	if code, message, isRefusal := strings.Cut(diagnosis, ": "); isRefusal {
		return "", refusal.New(refusal.Code(code), "%s", message).WithFix("%s", strings.ReplaceAll(fix, "--profile "+shell.Quote(s.profilePath)+" ", ""))
	}
	return "", fmt.Errorf("polder %s: %w: %s", args[0], err, said)
}

func (s *stage) setUp(ctx context.Context) error {
	s.step("The operator starts a temporary vault and a browser, admits one shop, and stores its password")
	start := []string{
		"start", "--temporary", fmt.Sprint("--headless=", s.Headless), "--",
		"--window-size=1100,720", "--no-proxy-server", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	err := s.Out.Progress("Starting", func() error {
		_, err := s.operate(ctx, start...)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := s.operate(ctx, "sites", "allow", s.shopSite); err != nil {
		return err
	}
	p, err := profile.Load(s.profilePath)
	if err != nil {
		return err
	}
	site, err := origin.Parse(s.shopSite)
	if err != nil {
		return err
	}
	account := credential.Credential{Origins: []origin.Origin{site}, Username: customer, Password: s.shop.password}
	if err := credential.Create(vault.At(p.SecretsDir).Credentials(), "shop", account); err != nil {
		return err
	}
	s.proven("The shop is at %s.", s.shopSite)

	server := exec.Command(s.server, "--profile", s.profilePath)
	server.Stderr = os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "polder-demo", Version: version.String()}, nil)
	s.client, err = client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	return err
}

func (s *stage) takeDown(dir string) error {
	if s.client != nil {
		_ = s.client.Close()
	}
	if _, err := os.Stat(s.profilePath); err == nil {
		if _, err := s.operate(context.Background(), "close"); err != nil {
			return refusal.From(err).WithCommand("polder --profile %s close", shell.Quote(s.profilePath))
		}
	}
	return os.RemoveAll(dir)
}
