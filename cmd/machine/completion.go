package main

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/machine/machine/cmd/internal/view"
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

func (cmd completionCmd) Run(c *console) error {
	script, err := completionScripts.ReadFile("completion/machine." + cmd.Shell)
	return c.show(view.Script{Script: string(script)}, err)
}

// completeCmd is what the scripts call. It prints the words that may stand in the place of its last one.
type completeCmd struct {
	Words []string `arg:"" sep:"none"`
}

func (cmd completeCmd) Run(c *console, ctx *kong.Context) error {
	typed := cmd.Words[len(cmd.Words)-1]
	words := candidates(c, ctx.Model.Node, cmd.Words[:len(cmd.Words)-1], strings.HasPrefix(typed, "-"))
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		// A file or a spec can bring a name that a shell would read as code.
		plain := !strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-=", r)
		})
		if plain && strings.HasPrefix(word, typed) {
			c.say(word)
		}
	}
	return nil
}

// candidates follows the words before the cursor through the command table.
func candidates(c *console, node *kong.Node, before []string, wantFlag bool) (words []string) {
	var args []string
	var open *kong.Flag // its value comes next
	for _, word := range before {
		switch i := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word }); {
		case open != nil && word == "=": // bash splits --id=T1 in three
		case open != nil:
			if open.Short == 'C' && c.enter(word) != nil {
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
		return values(c, node.Name, open.Value, args)
	case wantFlag:
		for _, f := range slices.Concat(node.AllFlags(true)...) {
			words = append(words, "--"+f.Name)
		}
	case len(args) < len(node.Positional):
		return values(c, node.Name, node.Positional[len(args)], args)
	case len(node.Positional) > 0 && node.Positional[len(node.Positional)-1].IsCumulative():
		return values(c, node.Name, node.Positional[len(node.Positional)-1], args)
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
func values(c *console, command string, v *kong.Value, args []string) (words []string) {
	switch {
	case v.Enum != "":
		return v.EnumSlice()
	case command == "eject":
		return spec.Builtins()
	case v.Name == "lifecycle":
		words, _ = c.Lifecycles()
	case v.Name == "run":
		return runIDs(c, command)
	case len(args) == 0 || v.Flag != nil:
	case command == "start":
		if sp, err := c.Lifecycle(args[0]); err == nil {
			return keys(sp.Input)
		}
	default:
		run, _ := c.Status(args[0])
		for _, offer := range cmp.Or(run, &view.Run{}).Snapshot().Offers {
			decision := run.Phase == machine.AtGate && (offer.Event == "approve" || offer.Event == "reject")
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

// runIDs lists the runs that a command can be about.
func runIDs(c *console, command string) (ids []string) {
	list, _ := c.Runs(!slices.Contains([]string{"step", "approve", "reject", "drive", "migrate"}, command))
	for _, run := range cmp.Or(list, &view.Runs{}).Runs {
		if command != "approve" && command != "reject" || run.NeedsPerson() {
			ids = append(ids, run.Run)
		}
	}
	return ids
}

func keys(args spec.Args) (words []string) {
	for _, key := range slices.Concat(args.Required, args.Optional) {
		words = append(words, key+"=")
	}
	return words
}
