//go:build mutate

package eval

import (
	"fmt"
	"os"
)

const mutating = true

// mutate turns round the one result that MACHINE_MUTANT names as "LIFECYCLE BRANCH=true" or "…=false".
// It adds each result to the trace, so that a mutant meets only the scenarios that it can change.
func mutate(lifecycle, branch string, holds bool) bool {
	result := fmt.Sprintf("%s=%t", branch, holds)
	if trace, err := os.OpenFile(os.Getenv("MACHINE_TRACE"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		fmt.Fprintf(trace, "{\"lifecycle\":%q,\"branch\":%q}\n", lifecycle, result)
		trace.Close()
	}
	return holds != (os.Getenv("MACHINE_MUTANT") == lifecycle+" "+result)
}
