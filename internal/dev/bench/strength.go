package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
)

func init() { benchmarks["strength"] = strengthBesideVerify }

func strengthBesideVerify(b *bench) error {
	interpreter, err := python("sys")
	if err != nil {
		return err
	}
	project, err := b.nodeProject()
	if err != nil {
		return err
	}
	for _, backend := range []string{"python_module", "node"} {
		specs, passes, err := b.specsWithVerdicts(backend)
		if err != nil {
			return err
		}
		args := append(specs, "--python", interpreter)
		ours, scores := b.verifying(project, args, passes), []float64{}
		costs, err := inTurns(3, ours.once, func() (cost sample, err error) {
			cost, scores, err = measureStrength(b.binary("zsdl"), project, args)
			return cost, err
		})
		if err != nil {
			return err
		}
		if len(scores) != len(specs) {
			return fmt.Errorf("only %d of %d specs were measured", len(scores), len(specs))
		}
		ours.print(costs[0])
		printRow(fmt.Sprintf("zsdl strength of those %d %s specs", len(specs), backend), "%-10s %.1f times as long; CPU time %s",
			rounded(costs[1].wall), costs[1].wall.Seconds()/costs[0].wall.Seconds(), rounded(costs[1].cpu))
		n := len(scores) - 1
		printRow("their lowest score, quartiles and highest", "%v", []float64{scores[0], scores[n/4], scores[n/2], scores[3*n/4], scores[n]})
	}
	return nil
}

// measureStrength returns the specs' scores in order.
func measureStrength(program, dir string, args []string) (cost sample, scores []float64, err error) {
	var out bytes.Buffer
	cmd := exec.Command(program, append([]string{"strength", "--json-out", "-"}, args...)...)
	cmd.Dir, cmd.Stdout = dir, &out
	if cost, err = timeCommand(cmd); err != nil {
		return cost, nil, err
	}
	var document struct{ Specs []struct{ Score float64 } }
	err = json.Unmarshal(out.Bytes(), &document)
	for _, s := range document.Specs {
		scores = append(scores, s.Score)
	}
	slices.Sort(scores)
	return cost, scores, err
}
