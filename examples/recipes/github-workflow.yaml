name: scheduling
on:
  pull_request:
  push:
    branches: [main]  # what code scanning compares a pull request with
permissions:
  contents: read
  security-events: write  # for the upload
  actions: read  # for the upload in a private repository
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
    - name: Sum up
      run: >-
        set-scheduling --quiet --config scheduling.yaml --baseline known.json
        --report "$GITHUB_STEP_SUMMARY" --report-format markdown deploy >/dev/null
    - name: Check
      if: ${{ !cancelled() }}
      run: >-
        set-scheduling --check --strict --config scheduling.yaml --baseline known.json
        --report scheduling.sarif --report-format sarif deploy
    - uses: github/codeql-action/upload-sarif@v4
      if: ${{ !cancelled() && hashFiles('scheduling.sarif') != '' }}  # also after a failed check
      with:
        sarif_file: scheduling.sarif
        category: set-scheduling
