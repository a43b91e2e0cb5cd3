// Says whether it can reach a server of its own, and the one at a URL.
const net = require("node:net")

/** @type {(port: number) => Promise<string>} */
const reach = (port) => new Promise((done) => net.connect(port, "127.0.0.1", () => done("reached")).on("error", () => done("barred")))

const server = net.createServer().listen(0, "127.0.0.1", async () => {
	console.log("own:", await reach(server.address().port))
	console.log("other:", await reach(Number(new URL(process.argv[2]).port)))
	process.exit()
})
