package argv

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// FlagsFirst moves each flag ahead of the command's arguments. Kong ends a list
// of arguments at the first flag, which would refuse `a=1 --json b=2`.
func FlagsFirst(node *kong.Node, args []string) []string {
	var front, rest []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		command := slices.IndexFunc(node.Children, func(c *kong.Node) bool { return c.Name == arg })
		switch {
		case arg == "--":
			return slices.Concat(front, []string{arg}, rest, args[i+1:])
		case command >= 0 && rest == nil:
			front, node = append(front, arg), node.Children[command]
		case node.Name == "launch" && !strings.HasPrefix(arg, "-"):
			return slices.Concat(front, []string{"--"}, args[i:]) // the rest is the client's
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			rest = append(rest, arg)
		case !takesValue(node, arg):
			front = append(front, arg)
		case i+1 == len(args):
			return args // the value is missing, and no argument may stand in for it
		default:
			i++
			front = append(front, arg, args[i])
		}
	}
	return append(front, rest...)
}

func takesValue(node *kong.Node, arg string) bool {
	return slices.ContainsFunc(slices.Concat(node.AllFlags(false)...), func(f *kong.Flag) bool {
		return !f.IsBool() && (arg == "--"+f.Name || arg == "-"+string(f.Short))
	})
}
