# Save as .github/workflows/machine.yml, and make the job a required check.
name: machine

on: pull_request

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.base_ref }}
      # Pin the version that your team runs.
      VERSION: latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: go install "github.com/machine/machine/cmd/machine@$VERSION"
      - run: git fetch origin 'refs/notes/*:refs/notes/*'
      # --rerun needs the tools of your suite; install them above.
      - run: machine audit --range "origin/$BASE..HEAD" --lifecycle task --rerun
      - run: test ! -d .machine/tests || machine test
