// Package docs holds the effects that read and edit Markdown, records and YAML.
package docs

import "github.com/machine/machine/machine"

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{
		"doc.fields":   machine.Func(docFields),
		"doc.folder":   machine.Func(docFolder),
		"doc.lists":    machine.Func(docLists),
		"doc.markdown": machine.Func(docMarkdown),
		"doc.paths":    machine.Func(docPaths),
		"doc.plan":     machine.Func(docPlan),
		"doc.records":  machine.Func(docRecords),
		"doc.register": machine.Func(docRegister),
		"doc.set":      machine.Func(docSet),
		"doc.yaml":     machine.Func(docYAML),
	}
}
