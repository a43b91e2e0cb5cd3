#!/bin/sh
# Takes three scripted tasks to their gates with two workers, and stops all that it has started.
# Usage: fleet-demo.sh FOLDER, which holds machine and machine-fleet. PORT is that of the server.
set -eu
PATH=$(cd "$1" && pwd):$PATH
command -v temporal >/dev/null || { echo 'fleet-demo: needs temporal, the command line of Temporal, which has the server' >&2 && exit 1; }
port=${PORT:-17233}
scratch=$(mktemp -d "${TMPDIR:-/tmp}/machine-fleet-demo.XXXXXX")

# No setting of yours may lead it to another server, and none of git's to a key.
for name in $(env | grep -Eo '^(TEMPORAL_[A-Z_]*|MACHINE_[A-Z_]*|XDG_[A-Z]*_HOME|GIT_CONFIG_GLOBAL)'); do unset "$name"; done
export HOME="$scratch" TEMPORAL_ADDRESS="127.0.0.1:$port" TEMPORAL_VERSION_CHECK_DISABLED=1
git config --global user.name Demo
git config --global user.email demo@example.com

server= workers=
stop() {
	for pid in $workers $server; do
		kill "$pid" 2>/dev/null && wait "$pid" || true
	done
	rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 1' INT TERM HUP

say() { printf '\n# %s\n' "$1"; }
run() { printf '$ %s\n' "$1" && eval "$1"; }
await() {
	for _ in $(seq 180); do
		eval "$1" >/dev/null 2>&1 && return
		kill -0 $server $workers 2>/dev/null || break
		sleep 1
	done
	echo "fleet-demo: gave up on: $1" >&2
	tail -n 20 "$scratch"/*.log >&2
	exit 1
}

say "A development server on 127.0.0.1:$port."
! temporal workflow count >/dev/null 2>&1 || { echo "fleet-demo: a server has port $port already; give another as PORT" >&2 && exit 1; }
temporal server start-dev --ip 127.0.0.1 --port "$port" --headless \
	--dynamic-config-value frontend.enableServerVersionCheck=false >"$scratch/server.log" 2>&1 &
server=$!
await 'temporal workflow count'

say 'A repository with an approver, and a script in place of an agent.'
ssh-keygen -q -t ed25519 -N '' -C '' -f "$scratch/key"
git init -q -b main "$scratch/words"
cd "$scratch/words"
mkdir .machine tests
echo 'for t in tests/*.sh; do sh "$t" || exit 1; done' >test.sh
echo true >tests/start.sh
cat >agent.sh <<'AGENT'
word=$MACHINE_RUN
case $MACHINE_STAGE in
red) echo "test -s $word.txt || { echo 'no $word'; exit 1; }" >"tests/$word.sh" && machine step red expect="no $word" ;;
green) echo "$word" >"$word.txt" && machine step green ;;
esac
AGENT
cat >.machine/task.cue <<POLICY
settings: {oracle: "sh test.sh", surface: ["*.txt"], workers: default: "sh agent.sh"}
approvers: ["demo@example.com $(cat "$scratch/key.pub")"]
POLICY
git add .
git commit -qm 'Begin a list of words'
git clone -q --bare . "$scratch/words.git"
git remote add origin "$scratch/words.git"

say 'Two workers, each with its own clone.'
for name in east west; do
	echo "\$ machine-fleet worker --repo words.git --name $name --work $name &"
	machine-fleet -C "$scratch" worker --repo words.git --name $name --work $name >"$scratch/$name.log" 2>&1 &
	workers="$workers $!"
done

say 'Three tasks.'
for word in apple bread cheese; do
	run "machine-fleet start task --id $word type=feature title='Add $word'"
done
await 'test "$(machine-fleet status | grep -c "waits for a person")" = 3'

say 'Each has been proved red and green, on whichever host was free.'
grep ' leg .*, after ' "$scratch/east.log" "$scratch/west.log" | sed "s|^$scratch/||; s|\.log:[^ ]*||" | sort -k2,2
run 'machine-fleet status'
run 'machine-fleet status apple'

say 'They wait at their gates, and hold no worker. Stopping the workers and the server.'
