package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/returns"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// recentRuns is how far back the run is sought that a return block is about.
const recentRuns = 100

// A claim is a block in the agent's last words, and a run of its own whose format has that fence.
type claim struct {
	*run
	spec  *spec.Spec
	block string
}

// checkReturn sends the agent back, within the bound, for a block that it owes or that does not fit.
func (k *hook) checkReturn() verdict {
	blocks := returns.Find(k.lastWords())
	var v verdict
	if r := k.owed(); r != nil {
		v = k.sendBack(r, k.shortfall(r, blocks[r.View.Fence]), "End your reply with what `machine return "+r.Run+"` prints.")
	} else {
		v = k.checkBlocks(blocks)
	}
	if v.objection == "" {
		k.forgetWorker()
	}
	return v
}

// shortfall says why block is not the return of r, which has ended, or gives "".
func (k *hook) shortfall(r *run, block string) string {
	if block == "" {
		return fmt.Sprintf("Run %s (%s) has ended, and the reply holds no %s block.", r.Run, r.Lifecycle, r.View.Fence)
	}
	sp, err := r.repo.Pinned(r.Spec)
	var fields json.RawMessage
	if err == nil {
		fields, _, err = returns.Check(sp, []byte(block))
	}
	if _, is := errors.AsType[spec.Errors](err); is {
		return r.misfit(err)
	} else if err != nil {
		k.warn(err)
		return ""
	}
	outcome := func(fields json.RawMessage) string { return data.Text(data.Lookup(fields, sp.Format.Key)) }
	if said, is := outcome(fields), outcome(r.View.Returns); said != is {
		return fmt.Sprintf("The block says %s: %s, but run %s ended with %s.", sp.Format.Key, said, r.Run, is)
	}
	return ""
}

func (r *run) misfit(faults error) string {
	return fmt.Sprintf("The %s block does not fit the format of %s:\n%v", r.View.Fence, r.Lifecycle, faults)
}

// sendBack objects to a problem, if there is one, while r's bound lasts.
func (k *hook) sendBack(r *run, problem, remedy string) verdict {
	switch block, spent := k.count(r, problem != "", func(n *note) *tally { return &n.Returns }); {
	case block:
		return verdict{objection: problem + "\n" + remedy}
	case spent:
		return verdict{notice: problem}
	}
	return verdict{}
}

// checkBlocks objects to a block that fits none of the formats that it may be in.
func (k *hook) checkBlocks(blocks map[string]string) verdict {
	claims := k.claims(blocks)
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
		problem = c.misfit(err)
	}
	return k.sendBack(claims[0].run, problem, "Give it again, as `machine return RUN` prints it once the run has ended.")
}

// claims has one entry for each pinned spec. Roles may share a fence, and then the key tells them apart.
func (k *hook) claims(blocks map[string]string) []claim {
	if len(blocks) == 0 {
		return nil // as with most replies, which then cost no look at finished runs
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
