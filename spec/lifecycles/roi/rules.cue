package roi

rules: {
	judged: {doc: "Nothing is published without a verdict.", to: "learn", approved: "verify_gate"}
	published: {doc: "Only the operator publishes.", to: "learn", approved: "publish_gate"}
	passed: {
		doc:     "Only a full pass leads to publication."
		from:    "verify_gate"
		to:      "publish_gate"
		through: "completed"
	}
	new_work: {doc: "New work needs a new verdict.", from: "working", to: "publish_gate", approved: "verify_gate"}
	new_plan: {doc: "So does a revised or reopened plan.", from: "planned", to: "publish_gate", approved: "verify_gate"}
	spec_reviewed: {from: "working", to: "verify_gate", through: "spec_review"}
	quality_reviewed: {from: "working", to: "verify_gate", through: "quality_review"}
	oriented: {doc: "A proof follows a checkpoint.", to: "proved", through: "working"}
}
