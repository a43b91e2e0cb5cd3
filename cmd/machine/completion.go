package main

import (
	"embed"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

//go:embed completion
var completionScripts embed.FS

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh and fish."`
}

func (completionCmd) Help() string {
	return `Completes commands, flags, lifecycles, run ids, the events that a run accepts now, and their keys.

Example, for ~/.bashrc, ~/.zshrc (after compinit) and config.fish:

	eval "$(machine completion bash)"
	eval "$(machine completion zsh)"
	machine completion fish | source`
}

func (c completionCmd) Run(a *app) error {
	script, err := completionScripts.ReadFile("completion/machine." + c.Shell)
	if a.json {
		a.printJSON(map[string]string{"script": string(script)})
	} else {
		a.say("%s", script)
	}
	return err
}

// completeCmd is what the scripts call. It prints the words that may stand in the place of its last one.
type completeCmd struct {
	Words []string `arg:"" sep:"none"`
}

func (c completeCmd) Run(a *app, ctx *kong.Context) error {
	typed := c.Words[len(c.Words)-1]
	words := candidates(a, ctx.Model.Node, c.Words[:len(c.Words)-1], strings.HasPrefix(typed, "-"))
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		// A file or a spec can bring a name that a shell would read as code.
		plain := !strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-=", r)
		})
		if plain && strings.HasPrefix(word, typed) {
			a.say("%s", word)
		}
	}
	return nil
}

// candidates follows the words before the cursor through the command table.
func candidates(a *app, node *kong.Node, before []string, wantFlag bool) (words []string) {
	var args []string
	var open *kong.Flag // its value comes next
	for _, word := range before {
		switch i := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word }); {
		case open != nil && word == "=": // bash splits --id=T1 in three
		case open != nil:
			if open.Short == 'C' && os.Chdir(word) != nil {
				return nil
			}
			open = nil
		case strings.HasPrefix(word, "-"):
			for _, f := range slices.Concat(node.AllFlags(true)...) {
				if !f.IsBool() && (word == "--"+f.Name || word == "-"+string(f.Short)) {
					open = f
				}
			}
		case i >= 0:
			node = node.Children[i]
		default:
			args = append(args, word)
		}
	}
	switch {
	case open != nil:
		return values(a, node.Name, open.Value, args)
	case wantFlag:
		for _, f := range slices.Concat(node.AllFlags(true)...) {
			words = append(words, "--"+f.Name)
		}
	case len(args) < len(node.Positional):
		return values(a, node.Name, node.Positional[len(args)], args)
	case len(node.Positional) > 0 && node.Positional[len(node.Positional)-1].IsCumulative():
		return values(a, node.Name, node.Positional[len(node.Positional)-1], args)
	case len(args) == 0:
		for _, child := range node.Children {
			if !child.Hidden {
				words = append(words, child.Name)
			}
		}
	}
	return words
}

// values lists what an argument or a flag can be. An error leaves the list empty.
func values(a *app, command string, v *kong.Value, args []string) (words []string) {
	r, err := a.runtime()
	switch {
	case v.Enum != "":
		return v.EnumSlice()
	case command == "eject":
		return spec.Builtins()
	case err != nil:
	case v.Name == "lifecycle":
		return append(spec.Builtins(), spec.Names(os.DirFS(r.Place.Root))...)
	case v.Name == "run":
		moves := []string{"step", "approve", "reject", "drive", "migrate"}
		reports, _, _ := r.Runs(machine.Filter{Unfinished: slices.Contains(moves, command)})
		for _, report := range reports {
			if command != "approve" && command != "reject" || report.Phase == machine.AtGate || report.NeedsConsent() {
				words = append(words, report.Run)
			}
		}
	case len(args) == 0 || v.Flag != nil:
	case command == "start":
		if sp, err := a.load(args[0]); err == nil {
			return keys(sp.Input)
		}
	default:
		report, _ := r.Status(args[0])
		for _, offer := range report.Offers {
			decision := report.Phase == machine.AtGate && (offer.Event == "approve" || offer.Event == "reject")
			switch {
			case v.Name == "event" && !decision:
				words = append(words, offer.Event)
			case decision && offer.Event == command, !decision && len(args) > 1 && offer.Event == args[1]:
				return keys(offer.Args)
			}
		}
	}
	return words
}

func keys(args spec.Args) (words []string) {
	for _, key := range slices.Concat(args.Required, args.Optional) {
		words = append(words, key+"=")
	}
	return words
}
