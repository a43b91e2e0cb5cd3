module: "github.com/machine/machine/spec@v0"
language: version: "v0.17.0"
