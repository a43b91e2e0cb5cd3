// Ends in touched if a command of machine's can write to a path.
name:    "touch"
initial: "touching"
input: path!: string
states: {
	touching: {
		do: touch: {effect: "exec", with: argv: ["touch", input.path]}
		next: [{when: do.touch.out.exit == 0, to: "touched"}, {to: "barred"}]
	}
	touched: final: true
	barred: final:  true
}
