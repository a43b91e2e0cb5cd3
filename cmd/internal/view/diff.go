package view

// A Diff is a run's change, as git diff prints it.
type Diff struct {
	Run  string `json:"run"`
	From string `json:"from"` // the ids of the two ends
	To   string `json:"to"`
	Diff string `json:"diff"`
}

// Text is git's.
func (d Diff) Text() string { return d.Diff }
