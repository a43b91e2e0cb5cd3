package watchdog

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// PaceGarbage lets a small heap grow fivefold, since most calls end before a collection would pay
// for itself. A large one may only double. It is called again after each collection.
func PaceGarbage() {
	const room = 32 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*room/max(live[0].Value.Uint64(), 1), 100), 400)))
	runtime.AddCleanup(new(*byte), func(struct{}) { PaceGarbage() }, struct{}{})
}
