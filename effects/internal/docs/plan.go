package docs

import (
	"context"

	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/plans"
	"github.com/machine/machine/machine"
)

type planWith struct {
	source
	plans.Words
}

type planOut struct {
	files.Found
	Text string `json:"text"`
	plans.Plan
}

func docPlan(_ context.Context, req machine.Request, with planWith) (out planOut, err error) {
	out.Found, err = with.read(req, func(text string) error {
		out.Text = text
		return nil
	})
	out.Plan = with.Read(out.Text)
	return out, err
}
