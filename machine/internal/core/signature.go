package core

import (
	"encoding/json"

	"github.com/machine/machine/spec"
)

// A Signature is an approver's SSH signature of a decision.
type Signature struct {
	Signer string `json:"signer"` // the approver's name
	Text   string `json:"text"`   // as ssh-keygen armors it
}

// ByPerson reports whether only a person may give an input of this kind.
func ByPerson(k InputKind) bool { return k == Approve || k == Reject || k == Migrate }

func (s Snapshot) checkSigned(in Input) error {
	switch {
	case in.Signature != nil && !ByPerson(in.Kind):
		return Errorf(Invalid, "", "only approve, reject and migrate take a signature")
	case in.Signature == nil && ByPerson(in.Kind) && s.Signed:
		return Errorf(Refused, "ask an approver to run `machine "+string(in.Kind)+" "+s.Run+" --key FILE`",
			"the spec of run %s has approvers, so %s needs a signature", s.Run, in.Kind)
	}
	return nil
}

// DryRun is Step for an input that has yet to be signed.
func DryRun(sp *spec.Spec, s Snapshot, in Input) (Entry, error) {
	if ByPerson(in.Kind) {
		in.Signature = &Signature{}
	}
	_, entry, err := Step(sp, s, in)
	return entry, err
}

// Statement is what is signed to give in to s under sp. Old signatures hold
// only while it is encoded to the same bytes.
func Statement(sp *spec.Spec, s Snapshot, in Input) ([]byte, error) {
	in.Signature = nil
	return json.Marshal(struct {
		Run      string          `json:"run"`
		Head     string          `json:"head"`
		Spec     string          `json:"spec"`
		State    string          `json:"state"`
		Ask      string          `json:"ask,omitempty"`
		Bound    json.RawMessage `json:"bound,omitempty"`
		Decision Input           `json:"decision"`
	}{s.Run, s.Head, sp.Hash(), s.Node.State, s.View.Ask, s.Bound, in})
}
