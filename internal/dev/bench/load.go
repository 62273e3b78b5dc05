package main

import "os/exec"

func init() { benchmarks["load"] = checkLoad }

// checkLoad times checking the names of all the real specs against their libraries, beside running those specs.
func checkLoad(b *bench) error {
	specs, err := b.corpus("specs")
	if err != nil {
		return err
	}
	project, err := b.nodeProject()
	if err != nil {
		return err
	}
	interpreter, err := python("sys")
	if err != nil {
		return err
	}
	// Many of the specs have mistakes, and some name a library that cannot start.
	onAll := func(args ...string) side {
		return func() (sample, error) {
			cmd := exec.Command(b.binary("zsdl"), append(args, "--python", interpreter, specs)...)
			cmd.Dir = project
			return timeCommand(cmd, 1, 2)
		}
	}
	costs, err := inTurns(3, onAll("verify", "--skip-missing"), onAll("check", "--load"))
	if err != nil {
		return err
	}
	verifying, checking := costs[0], costs[1]
	printRow("zsdl verify of the real specs", "%-10s CPU time %s", rounded(verifying.wall), rounded(verifying.cpu))
	printRow("zsdl check --load of them", "%-10s CPU time %s, %.2f times as long",
		rounded(checking.wall), rounded(checking.cpu), checking.wall.Seconds()/verifying.wall.Seconds())
	return nil
}
