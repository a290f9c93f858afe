name: scheduling
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - run: go install github.com/setscheduling/set-scheduling@latest
    - run: set-scheduling --check --strict --config scheduling.yaml deploy
