// Command polder-dist packages and installs Polder. The Makefile runs it; it is not shipped.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"polder/internal/dist"
)

const usage = `usage: polder-dist packages [FLAGS] BIN_DIR...
       polder-dist install [FLAGS] BIN_DIR
       polder-dist uninstall [FLAGS]

Each BIN_DIR holds polder and polder-mcp for one architecture.
SOURCE_DATE_EPOCH must be set. MAINTAINER and HOMEPAGE may be.

`

var errUsage = errors.New("wrong command line")

type options struct {
	settings dist.Settings
	target   dist.Target
	out      string
	formats  []string
}

func main() {
	o := options{settings: dist.Settings{
		Epoch: os.Getenv("SOURCE_DATE_EPOCH"), Maintainer: os.Getenv("MAINTAINER"), Homepage: os.Getenv("HOMEPAGE"),
	}}
	pflag.StringVar(&o.settings.Root, "root", ".", "the source tree")
	pflag.StringVar(&o.settings.Version, "version", "", "the version that the programs report")
	pflag.StringVar(&o.out, "out", "dist", "the folder for the packages")
	pflag.StringSliceVar(&o.formats, "formats", []string{"debian", "rpm", "arch"}, "the formats to build")
	pflag.StringVar(&o.target.Prefix, "prefix", "/usr/local", "where to install")
	pflag.StringVar(&o.target.DestDir, "destdir", "", "a staging folder that stands for /")
	pflag.Usage = func() { fmt.Fprint(os.Stderr, usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()

	syscall.Umask(0o022) // installed directories are for every user
	switch err := o.run(pflag.Args()); {
	case errors.Is(err, errUsage):
		pflag.Usage()
		os.Exit(2)
	case err != nil:
		fmt.Fprintln(os.Stderr, "polder-dist:", err)
		os.Exit(1)
	}
}

func (o options) run(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	release, err := dist.NewRelease(o.settings)
	if err != nil {
		return err
	}
	switch command, dirs := args[0], args[1:]; {
	case command == "packages" && len(dirs) > 0:
		return o.packages(release, dirs)
	case command == "install" && len(dirs) == 1:
		build, err := release.ReadBuild(dirs[0])
		if err != nil {
			return err
		}
		return release.Install(build, o.target)
	case command == "uninstall" && len(dirs) == 0:
		return release.Uninstall(o.target)
	}
	return errUsage
}

func (o options) packages(release *dist.Release, dirs []string) error {
	var jobs []func() (string, error)
	for _, dir := range dirs {
		build, err := release.ReadBuild(dir)
		if err != nil {
			return err
		}
		jobs = append(jobs, func() (string, error) { return release.WriteSBOM(build, o.out) })
		for _, name := range o.formats {
			format, err := dist.FormatNamed(name)
			if err != nil {
				return err
			}
			jobs = append(jobs, func() (string, error) { return release.Package(format, build, o.out) })
		}
	}
	paths := make([]string, len(jobs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, job := range jobs {
		group.Go(func() (err error) {
			paths[i], err = job()
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Println(strings.Join(paths, "\n"))
	return dist.WriteSums(o.out, paths)
}
