package setup

import (
	"encoding/json"
	"strings"

	_ "embed"
)

//go:embed opencode.ts
var pluginSource string

// optionsLine starts the line of the plugin that holds its Options.
const optionsLine = "const options: Options = "

func plugin(o Options) string {
	text, _ := json.Marshal(o) // a string and a bool always encode
	head, rest, _ := strings.Cut(pluginSource, optionsLine)
	_, body, _ := strings.Cut(rest, "\n")
	return Sealed(head + optionsLine + string(text) + "\n" + body)
}

func pluginOptions(text string) (o Options, present bool) {
	_, rest, present := strings.Cut(text, optionsLine)
	json.NewDecoder(strings.NewReader(rest)).Decode(&o) // an edited plugin is never replaced
	return o, present
}
