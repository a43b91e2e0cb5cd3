package main

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkScale takes 24 tasks to their gates. Agents sleep at each of the two stages, as they would wait for a model.
func BenchmarkScale(b *testing.B) {
	const tasks, least = 24, 0.8
	var alone time.Duration
	for _, hosts := range []int{1, 2, 4} {
		b.Run(fmt.Sprint("hosts=", hosts), func(b *testing.B) {
			w := newWorld(b)
			for i := range hosts {
				w.startHost(fmt.Sprint("host", i), "--heartbeat 30s", "THINK=5")
			}
			w.sh("machine start task --id warm type=feature title=Warm") // so that this clone has checked the spec
			var runs []string
			b.ResetTimer()
			for i := range tasks {
				runs = append(runs, fmt.Sprint("T", i))
				w.start(runs[i])
			}
			w.stops("gate", runs...)
			b.StopTimer()
			if b.ReportMetric(b.Elapsed().Seconds(), "s"); hosts == 1 {
				alone = b.Elapsed()
			} else if alone > 0 {
				share := alone.Seconds() / b.Elapsed().Seconds() / float64(hosts)
				if b.ReportMetric(100*share, "%-of-linear"); share < least {
					b.Errorf("%d hosts have %.0f%% of linear speed-up, want %.0f%%", hosts, 100*share, 100*least)
				}
			}
		})
	}
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

func timed(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began)
}

// BenchmarkLeg compares a task's three legs, with an agent that takes no time, with the same work in one clone.
func BenchmarkLeg(b *testing.B) {
	const legs = 3
	w := newWorld(b)
	w.startHost("one", "")
	w.startHost("two", "")
	w.sh("git clone -q ../project.git ../alone")
	var inFleet, alone []time.Duration
	for i := range 9 {
		run := fmt.Sprint("T", i)
		inFleet = append(inFleet, timed(func() {
			w.start(run)
			w.stops("gate", run)
			w.sh(approval(run))
		}))
		alone = append(alone, timed(func() {
			w.sh(strings.ReplaceAll("cd ../alone; machine start task --id RUN type=feature title=x; machine drive RUN; machine approve RUN --key ../key", "RUN", run))
		}))
	}
	b.ReportMetric(median(inFleet), "s/task")
	b.ReportMetric(median(alone), "s/task-alone")
	b.ReportMetric((median(inFleet)-median(alone))/legs, "s/leg")
}

// BenchmarkReplace is the time from a host's death until another's agent has the same stage in hand.
func BenchmarkReplace(b *testing.B) {
	for _, heartbeat := range []string{"10s", "30s"} {
		b.Run("heartbeat="+heartbeat, func(b *testing.B) {
			w := newWorld(b)
			flags := "--heartbeat " + heartbeat
			w.startHost("one", flags)
			w.startHost("two", flags)
			var times []time.Duration
			for i := range 5 {
				run := fmt.Sprint("T", i)
				w.trap("work", "sleep 600")
				w.start(run)
				host := w.sprung("work")
				w.hosts[host].end(syscall.SIGKILL)
				times = append(times, timed(func() {
					w.until("another has it", func() bool { return w.turnsOf(run) == "red green green" })
				}))
				w.stops("gate", run)
				w.startHost(host, flags)
			}
			b.ReportMetric(median(times), "s")
		})
	}
}
