package coord

import (
	"encoding/json"
	"slices"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
)

// Await gives the out of s's await if the wait is over, and else the runs that it waits for.
// Only with take does it join a pool's queue or take a place.
func (c Coordinator) Await(s core.Snapshot, take bool) (out json.RawMessage, waitingFor []string, err error) {
	await, found := s.View.Await, RunList{Runs: []RunInfo{}, Damaged: []string{}}
	if await.Claim != nil {
		if take {
			waitingFor, err = c.claim(s.Run, *await.Claim, true)
		} else {
			var pool []store.Claim
			pool, err = c.Store.Claims(await.Claim.Pool)
			waitingFor = blockers(pool, s.Run, *await.Claim)
		}
	} else if len(await.Runs) > 0 {
		found, err = c.Query(Asker{Run: s.Run, Home: s.Site.Home, Renamed: s.Renamed}, Query{IDs: await.Runs, Brief: !take})
		for _, id := range await.Runs {
			i := slices.IndexFunc(found.Runs, func(info RunInfo) bool { return info.ID == id })
			if i < 0 && err == nil {
				err = core.Errorf(core.Fault, "", "run %s awaits run %s, which is missing or damaged", s.Run, id)
			}
			if i < 0 || found.Runs[i].Phase != core.Final {
				waitingFor = append(waitingFor, id)
			}
		}
		moved := slices.ContainsFunc(found.Runs, func(info RunInfo) bool {
			state, watched := await.Seen[info.ID]
			return watched && state != info.State && info.Phase != core.Running
		})
		if moved || await.Any && len(waitingFor) < len(await.Runs) {
			waitingFor = nil
		}
	}
	if err != nil || len(waitingFor) > 0 {
		return nil, waitingFor, err
	}
	out, err = json.Marshal(found)
	return out, nil, err
}

// Ended lists the finished runs in the out of an await.
func Ended(out json.RawMessage) (ids []string) {
	var found RunList
	json.Unmarshal(out, &found) // Await has encoded it
	for _, info := range found.Runs {
		if info.Phase == core.Final {
			ids = append(ids, info.ID)
		}
	}
	return ids
}
