name: Countersign

on:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # Where to install it from, pinned: a Git URL with a commit, or a tarball. Set it as a repository variable.
      COUNTERSIGN: ${{ vars.COUNTERSIGN }}
      TRUSTED_REF: refs/remotes/origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24

      # Outside the checkout, so that the branch has no say in what runs.
      - name: Install
        working-directory: ${{ runner.temp }}
        run: |
          npm install --prefix . "$COUNTERSIGN"
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"

      # Name each file that decides what the agent does, as its author did for `pack`.
      - name: Check the evidence against the ledger
        run: countersign check evidence.pack --candidate-file agent/prompt.txt --workspace . --trusted-ref "$TRUSTED_REF"

      - name: Report
        if: ${{ !cancelled() }}
        run: |
          id=$(countersign open evidence.pack --workspace "$RUNNER_TEMP" --json | jq -r .id)
          # A report exits with its verdict, which an approval does not change.
          countersign report "$id" --workspace "$RUNNER_TEMP" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
