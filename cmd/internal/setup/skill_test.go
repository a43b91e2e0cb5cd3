package setup

import (
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

func TestSkillsAreValid(t *testing.T) {
	valid, seen := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), map[string]bool{}
	doc := data.String("a: \"b\" #c\n---\n" + strings.Repeat("é", 2000))
	for _, name := range []string{"a-b", "A_b", "a.b", "a--b", "審査", strings.Repeat("long-", 30)} {
		sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: "s.cue",
			Text: `name: "` + name + `", doc: ` + string(doc) + `, initial: "z", states: z: final: true`}}})
		if err != nil {
			t.Fatal(err)
		}
		skill, err := NewSkill(name, sp)
		if err != nil {
			t.Fatal(err)
		}
		var front struct{ Name, Description string }
		if err := yaml.Unmarshal([]byte(strings.Split(skill.Text, "---\n")[1]), &front); err != nil {
			t.Fatal(err)
		}
		if front.Name != skill.Name || !valid.MatchString(front.Name) || len(front.Name) > 64 || seen[front.Name] {
			t.Errorf("%s is called %q", name, front.Name)
		}
		if seen[front.Name] = true; len(front.Description) > 1024 || !strings.HasPrefix(front.Description, `a: "b" #c --- é`) {
			t.Errorf("%s is described as %q", name, front.Description)
		}
	}
}
