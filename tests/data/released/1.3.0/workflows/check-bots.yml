# Checks the bots that a pull request adds or changes. It runs strangers' code, so it has no secrets,
# and its token can only read.
name: Check bots

on:
  pull_request: # any, since the configs say where the bots are

permissions:
  contents: read

concurrency:
  group: check-bots-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the merge commit, and the branch that it would go into
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -r .github/requirements.txt
      - run: ladder github check HEAD^1
