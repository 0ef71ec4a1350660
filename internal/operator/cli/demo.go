package cli

import (
	"github.com/spf13/pflag"

	"polder/internal/operator/demo"
)

func demoCommand() command {
	return command{
		name:    "demo",
		summary: "Show the whole job on a built-in shop",
		detail:  "It has a vault, a profile and a browser of its own, and leaves only observe.png.",
		define: func(flags *pflag.FlagSet) action {
			var o demo.Options
			flags.BoolVar(&o.Headless, "headless", false, "show no browser window")
			flags.StringVar(&o.OutDir, "out", ".", "save observe.png in `DIR`, not in the current directory")
			return func(e *env, _ []string) error {
				o.Out = e.out
				if err := demo.Run(e.ctx, o); err != nil {
					return err
				}
				e.next("polder start")
				return nil
			}
		},
	}
}
