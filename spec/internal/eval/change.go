package eval

// A Change says where a run's work is. See #Work in the schema.
type Change struct {
	Dir      string `json:"dir"`
	Base     string `json:"base"`
	Upstream string `json:"upstream"`
	Tree     string `json:"tree"`
	Ignore   struct {
		Globs []string `json:"globs"`
		Paths []string `json:"paths"`
	} `json:"ignore"`
	Tests struct {
		Files
		Any []Files `json:"any"`
	} `json:"tests"`
	Reviewed struct {
		Base string `json:"base"`
		Tree string `json:"tree"`
	} `json:"reviewed"`
	Checkout *string `json:"checkout"`
	Setup    string  `json:"setup"`
}

// Files are those that match a glob, and none of Except.
type Files struct {
	Globs  []string `json:"globs"`
	Except []string `json:"except"`
}

var change = define("change", func(s *Spec, f Facts) (*Change, error) {
	values, err := s.pick(f, []string{"change"})
	if err != nil {
		return nil, err
	}
	return decode[*Change](values[0], "", "change")
})

// Change gives nil if the spec does not say.
func (s *Spec) Change(f Facts) (*Change, error) {
	if !s.HasChange {
		return nil, nil
	}
	return change(s, f)
}
