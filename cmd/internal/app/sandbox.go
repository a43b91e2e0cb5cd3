package app

import (
	"errors"
	"regexp"
	"slices"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/launch"
	"github.com/machine/machine/machine"
)

// What programs print when a sandbox keeps them from a folder, the network or a socket. They only choose a hint.
const (
	folderSigns  = `(?i)read-only file system|EROFS|operation not permitted|and its folder writable`
	socketSigns  = `(?i)(listen|spawnSync) .*(EPERM|operation not permitted)|(?m:^\s*'test failed'$)`
	networkSigns = `(?i)ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|connect EPERM|could not resolve|name resolution|` +
		`network is unreachable|dial (tcp|udp)|proxyconnect|tunnel connection failed|blocked by network`
)

// blameSandbox adds the cure to a failure that an agent's sandbox seems to have caused.
func (a App) blameSandbox(err error) error {
	i := slices.IndexFunc(harness.All, func(h harness.Harness) bool {
		return slices.ContainsFunc(h.Sandboxed, func(name string) bool { return a.Getenv(name) != "" })
	})
	if err == nil || i < 0 {
		return err
	}
	var cure string
	switch h := harness.All[i]; {
	case launch.OpenSockets(h) != "" && regexp.MustCompile(socketSigns).MatchString(err.Error()):
		cure = "if " + h.Title + "'s sandbox has kept this from a local socket, ask a person to " + launch.OpenSockets(h)
	case regexp.MustCompile(networkSigns).MatchString(err.Error()):
		cure = "if " + h.Title + "'s sandbox has kept this from the network, ask a person to run `machine doctor` outside it, " +
			"which fills the caches; or to " + launch.OpenNetwork(h)
	case regexp.MustCompile(folderSigns).MatchString(err.Error()):
		cure = "if " + h.Title + "'s sandbox has kept this from a folder, ask a person to run the step in their own terminal; or to " + launch.OpenFolder(h)
	default:
		return err
	}
	if known, ok := errors.AsType[*machine.Error](err); ok && known.Hint != "" {
		cure = known.Hint + "; " + cure
	}
	return &machine.Error{Code: machine.CodeOf(err), Message: err.Error(), Hint: cure}
}
