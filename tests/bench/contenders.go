package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"polder/internal/operator/procs"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/tests/rig"
)

const windowFlag = "--window-size=1280,800"

// contender is one server with a Chromium of its own.
type contender struct {
	name    string
	command func() *exec.Cmd
	drive   func(*server) driver
	// helpers returns the relay or daemon that works for the server.
	helpers func() []procs.Process

	*server
	driver
}

func (c *contender) start() {
	c.server = startServer(c.command())
	c.driver = c.drive(c.server)
}

// peakMB adds up the most memory that the server and its helpers have held.
func (c *contender) peakMB() float64 {
	var kilobytes float64
	for _, p := range append(c.helpers(), procs.Process{PID: c.cmd.Process.Pid}) {
		_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID)))), "VmHWM:")
		kilobytes += must(strconv.ParseFloat(strings.Fields(rest)[0], 64))
	}
	return kilobytes / 1024
}

// setUpPolder has the guards, the fence, the journal and the vault on.
func (b *bench) setUpPolder() *contender {
	r := must(rig.New())
	b.later(func() { check(r.Close()) })
	check(r.Up(windowFlag))
	check(profile.Update(r.ProfilePath, func(p *profile.Profile) error {
		p.AllowedOrigins = []origin.Pattern{must(origin.ParsePattern(b.site.address))}
		p.Limits = profile.Limits{MaxActionsPerSession: 10000, MaxPagesPerSession: 10000}
		return nil
	}))
	return &contender{
		name: "Polder", command: func() *exec.Cmd { return r.Command("polder-mcp") },
		drive: func(s *server) driver { return polder{s} }, helpers: func() []procs.Process { return r.Playing("relay") },
	}
}

func (b *bench) setUpPeers() []*contender {
	none := func() []procs.Process { return nil }
	module := func(path string) string { return filepath.Join(b.peersDir, "node_modules", path) }
	first, second, third := b.startChromium(), b.startChromium(), b.startChromium()
	native := module("agent-browser/bin/agent-browser-linux-" + map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH])
	check(os.Chmod(native, 0o755))
	sockets := filepath.Join(b.scratch, "sockets")
	daemon := func() []procs.Process {
		text, _ := os.ReadFile(filepath.Join(sockets, "default.pid"))
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		if p, lives := procs.Get(pid); lives {
			return []procs.Process{p}
		}
		return nil
	}
	b.later(func() {
		for _, p := range daemon() {
			_ = syscall.Kill(p.PID, syscall.SIGTERM)
		}
	})
	peer := func(program string, args ...string) func() *exec.Cmd {
		return func() *exec.Cmd {
			cmd := exec.Command(program, args...)
			cmd.Dir, cmd.Env = b.scratch, []string{
				"HOME=" + b.scratch, "PATH=" + os.Getenv("PATH"), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1",
				"AGENT_BROWSER_CDP=" + third, "AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_SOCKET_DIR=" + sockets,
			}
			return cmd
		}
	}
	const loopback = "http://127.0.0.1:"
	return []*contender{
		{name: "agent-browser", command: peer(native, "mcp"), helpers: daemon, drive: func(s *server) driver { return agentBrowser{s} }},
		{
			name: "Playwright MCP", helpers: none, drive: func(s *server) driver { return playwright{s} },
			command: peer(b.node, module("@playwright/mcp/cli.js"), "--cdp-endpoint", loopback+first),
		},
		{
			name: "Chrome DevTools MCP", helpers: none, drive: func(s *server) driver { return devtools{s} },
			command: peer(b.node, module(".bin/chrome-devtools-mcp"), "--browserUrl", loopback+second, "--no-usage-statistics", "--no-performance-crux"),
		},
	}
}

// startChromium returns the debugging port of a new browser.
func (b *bench) startChromium() string {
	dir := must(os.MkdirTemp(b.scratch, "chromium"))
	flags := slices.Concat(rig.BrowserFlags(), []string{"--headless", windowFlag, "--no-first-run", "--remote-debugging-port=0", "--user-data-dir=" + dir, "about:blank"})
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	cmd := exec.Command("chromium", flags...)
	cmd.Env = []string{"HOME=" + b.scratch, "PATH=" + os.Getenv("PATH"), "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	check(cmd.Start())
	b.later(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	for until := time.Now().Add(rig.Patience); time.Now().Before(until); time.Sleep(50 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		if port, _, whole := strings.Cut(string(text), "\n"); whole {
			return port
		}
	}
	panic(errors.New("chromium opened no debugging port"))
}

// installPeers puts the pinned peers in tests/bench/peers, under a Node.js that they all run on.
func (b *bench) installPeers() {
	b.peersDir = filepath.Join(must(rig.Root()), "tests", "bench", "peers")
	b.node = "node"
	if exec.Command(b.node, "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run() != nil {
		prefix := filepath.Join(must(os.UserCacheDir()), "polder", "node-22")
		b.node = filepath.Join(prefix, "bin", "node")
		if _, err := os.Stat(b.node); err != nil {
			progress("installing Node.js 22 into %s", prefix)
			if err := rig.Run(exec.Command("micromamba", "create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=22")).Err(); err != nil {
				check(fmt.Errorf("the peers need Node.js 22 or later on the PATH, or micromamba to install it: %w", err))
			}
		}
		check(os.Setenv("PATH", filepath.Dir(b.node)+":"+os.Getenv("PATH")))
	}
	progress("installing the peers into %s", b.peersDir)
	install := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = b.peersDir
	check(rig.Run(install).Err())
}

// tokens counts in the o200k encoding.
func (b *bench) tokens(texts []string) float64 {
	cmd := exec.Command(b.node, "-p", `require("gpt-tokenizer/encoding/o200k_base").countTokens(fs.readFileSync(0, "utf8"))`)
	cmd.Dir, cmd.Stdin = b.peersDir, strings.NewReader(strings.Join(texts, "\n"))
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(cmd.Output()))), 64))
}
