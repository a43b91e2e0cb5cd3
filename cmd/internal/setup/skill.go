package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

const (
	// skillPrefix keeps our skills apart from a project's own.
	skillPrefix = "machine-"
	// chosenLine marks the skills of a project that wants only some.
	chosenLine = "  machine-chosen: \"true\"\n"
)

// A Skill is a SKILL.md and the name of the folder that it belongs in.
type Skill struct {
	Name string
	Text string
	// Start is the line that starts a run.
	Start string
}

// Chosen marks s as one of a selection, which later installs keep to.
func (s Skill) Chosen() Skill {
	head, body := unseal(s.Text)
	s.Text = seal(head+chosenLine, body)
	return s
}

// NewSkill describes sp, which commands know as lifecycle. It tells an agent how to
// ask the program, and leaves each state's instruction to the run.
func NewSkill(lifecycle string, sp *spec.Spec) (Skill, error) {
	keys, err := sp.DescribeInput()
	if err != nil {
		return Skill{}, err
	}
	name := skillName(sp.Name)
	use := "Use it to start or continue a run of the " + view.Clip(sp.Name, 100) + " lifecycle with the machine command."
	description := strings.TrimSpace(view.Clip(oneLine(sp.Doc), 1000-len(use)) + " " + use)
	head := fmt.Sprintf("---\nname: %s\ndescription: %s\nmetadata:\n", name, data.String(description))
	body := "---\n\n" + strings.Join(slices.DeleteFunc([]string{
		"# " + sp.Name,
		"`machine` holds this lifecycle's state and runs its checks. Do what it prints, and never work round a refusal.",
		workSection(lifecycle, &sp.Graph), inputSection(keys), statesSection(&sp.Graph), gatesSection(&sp.Graph), rulesSection(&sp.Graph), endSection(&sp.Graph),
	}, func(section string) bool { return section == "" }), "\n\n") + "\n"
	return Skill{name, seal(head, body), usage("machine start "+lifecycle, &sp.Input)}, nil
}

// skillName fits a lifecycle's name to the standard: up to 64 of a-z, 0-9 and single hyphens.
func skillName(lifecycle string) string {
	words := strings.FieldsFunc(strings.ToLower(lifecycle), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
	name := skillPrefix + strings.Join(words, "-")
	if name != skillPrefix+lifecycle || len(name) > 64 {
		// Names that differ only in what was dropped must not share a folder.
		name = strings.TrimRight(name[:min(len(name), 57)], "-") + "-" + checksum(lifecycle)[1:7]
	}
	return name
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func code(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

// usage writes the keys that a command needs.
func usage(command string, args *spec.Args) string {
	for _, key := range cmp.Or(args, &spec.Args{}).Required {
		command += " " + oneLine(key) + "=…"
	}
	return command
}

func workSection(lifecycle string, g *spec.Graph) string {
	return section("## How to work", []string{
		"1. `machine status` lists the runs. `machine status RUN` says all about one, whenever you have lost track.",
		"2. To start one: `" + usage("machine start "+lifecycle, &g.Input) + "`.",
		"3. Follow the instruction, in the folder that it names. Then run a command under `next:`. " +
			"Repeat a key for a list, or give `--data FILE`.",
		"4. Exit status 3 is a refusal: put right what it names, and step again. 2 is a mistake in your command. 1 is a fault.",
		"5. Go on until the run ends, waits for a person, or tells you to stop.",
	})
}

func inputSection(keys []spec.InputDoc) string {
	var lines []string
	for _, k := range keys {
		about := k.Comment
		if k.Key == "" {
			lines = append(lines, oneLine(about)+"\n")
			continue
		}
		if k.Choices != nil {
			about += " One of " + code(k.Choices) + "."
		}
		lines = append(lines, strings.TrimSuffix("- `"+oneLine(k.Key)+"`: "+oneLine(about), ": "))
	}
	return section("## The keys of start", lines)
}

// statesSection gives one line to the states that take the same events, and one to each event that is not of a stage.
func statesSection(g *spec.Graph) string {
	var seldom []*spec.Block
	events := func(blocks []*spec.Block) (names []string) {
		for _, b := range blocks {
			if !b.Last {
				names = append(names, b.Event)
			} else if !slices.ContainsFunc(seldom, func(o *spec.Block) bool { return o.Event == b.Event }) {
				seldom = append(seldom, b)
			}
		}
		return names
	}
	var order []string
	states := map[string][]string{}
	for _, s := range g.States {
		own := events(s.On)
		if s.Kind != spec.Waiting || len(own) == 0 {
			continue
		}
		key := code(own)
		if states[key] == nil {
			order = append(order, key)
		}
		states[key] = append(states[key], s.Name)
	}
	var lines []string
	for _, key := range order {
		lines = append(lines, "- "+strings.Join(states[key], ", ")+": "+key)
	}
	for _, b := range g.On {
		lines = append(lines, strings.TrimSpace("- anywhere: `"+usage(b.Event, b.Args)+"`. "+oneLine(b.Doc)))
	}
	for _, b := range seldom {
		lines = append(lines, strings.TrimSpace("- also: `"+usage(b.Event, b.Args)+"`. "+oneLine(b.Doc)))
	}
	return section("## States and their events", lines)
}

func gatesSection(g *spec.Graph) string {
	var gated []string
	for _, s := range g.States {
		if s.Gate != nil {
			gated = append(gated, s.Name)
		}
	}
	if gated == nil {
		return ""
	}
	return "## Gates\n\nA person decides in front of " + strings.Join(gated, ", ") +
		". There, pass the question on and stop. Never run `machine approve` or `machine reject` yourself."
}

func rulesSection(g *spec.Graph) string {
	var lines []string
	for _, r := range g.Rules {
		if r.Doc != "" {
			lines = append(lines, "- "+oneLine(r.Doc))
		}
	}
	return section("## What always holds", lines)
}

func endSection(g *spec.Graph) string {
	f := g.Format
	if f == nil {
		return ""
	}
	return "## The return\n\nWhen the run has ended, finish with the output of `machine return RUN`, unchanged. Its `" + f.Key + "` is one of " + code(f.Outcomes) + "."
}

func section(title string, lines []string) string {
	if lines == nil {
		return ""
	}
	return title + "\n\n" + strings.TrimSpace(strings.Join(lines, "\n"))
}
