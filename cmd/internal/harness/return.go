package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/returns"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// recentRuns is how far back the run is sought that a return block is about.
const recentRuns = 100

// A claim is a block in the agent's last words, and a run of its own whose format has that fence.
type claim struct {
	*run
	spec  *spec.Spec
	block string
}

// checkReturn sends a block back, within the bound, if it fits none of the formats that it may be in.
func (k *hook) checkReturn() verdict {
	claims := k.claims()
	if len(claims) == 0 {
		return verdict{}
	}
	var problem string
	for _, c := range slices.Backward(claims) {
		_, _, err := returns.Check(c.spec, []byte(c.block))
		if _, misfit := errors.AsType[spec.Errors](err); !misfit {
			problem = ""
			break
		}
		problem = fmt.Sprintf("The %s block does not fit the format of %s:\n%v", c.View.Fence, c.Lifecycle, err)
	}
	switch block, spent := k.count(claims[0].run, problem != "", func(n *note) *tally { return &n.Returns }); {
	case block:
		return verdict{objection: problem + "\nGive it again, as `machine return RUN` prints it once the run has ended."}
	case spent:
		return verdict{notice: problem}
	}
	return verdict{}
}

// claims has one entry for each pinned spec. Roles may share a fence, and then the key tells them apart.
func (k *hook) claims() []claim {
	blocks := labelledBlocks(k.lastWords())
	if len(blocks) == 0 {
		return nil
	}
	var keyed, keyless []claim
	var seen []string
	for _, repo := range k.repos {
		for _, r := range slices.Concat(repo.runs, k.list(repo, machine.Filter{Limit: recentRuns})) {
			block, found := blocks[r.View.Fence]
			if !found || !r.own || slices.Contains(seen, r.Spec) {
				continue
			}
			seen = append(seen, r.Spec)
			switch sp, err := repo.Pinned(r.Spec); {
			case err != nil:
				k.warn(err)
			case strings.Contains(block, "\n"+sp.Format.Key+":"):
				keyed = append(keyed, claim{r, sp, block})
			default:
				keyless = append(keyless, claim{r, sp, block})
			}
		}
	}
	// A conversation that is in the middle of another lifecycle may have workers whose format we do not know.
	if keyed != nil || slices.ContainsFunc(keyless, func(c claim) bool {
		return slices.ContainsFunc(k.unfinished(), func(r *run) bool { return r.own && r.Lifecycle != c.Lifecycle })
	}) {
		return keyed
	}
	return keyless
}

// labelledBlocks gives, by label, the text from the last fence that opens a record.
// Most replies have none, and then cost no look at finished runs.
func labelledBlocks(text string) map[string]string {
	blocks := map[string]string{}
	for rest := text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSpace(line)
		label := strings.TrimSpace(strings.TrimLeft(line, "`~"))
		if label == "" || !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		marks := strings.TrimSpace(strings.TrimSuffix(line, label))
		body, _, _ := strings.Cut(rest, marks)
		if start, _, _ := strings.Cut(strings.TrimSpace(body), " "); strings.Contains(start, ":") || strings.HasPrefix(start, "{") || strings.Contains(label, "-") {
			blocks[label] = line + "\n" + body + "\n" + marks + "\n"
		}
	}
	return blocks
}
