package lifecycle

rules: {
	admitted: {to: "dispatching", through: "admitting"}
	admitted_anew: {from: "in_progress", to: "dispatching", through: "admitting"}
	tested: {from: "collecting", to: "verifying", through: "testing"}
	verified: {to: "landing", through: "verifying"}
	verified_anew: {from: "in_progress", to: "landing", through: "verifying"}
	lands_singly: {from: "passing", to: "merging", through: "landing"}
	records_agree: {from: "landing", to: "merging", through: "preflight"}
	merged: {to: "landed", through: "merging"}
	retired_by_a_person: {to: "retired", approved: "drifted"}
}
