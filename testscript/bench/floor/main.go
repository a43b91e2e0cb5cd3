// Floor links CUE and exits. No command of machine can be quicker, so speed is stated in floors.
package main

import "cuelang.org/go/cue/cuecontext"

func main() { cuecontext.New() }
