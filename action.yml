name: zsdl
description: Put zsdl on the PATH, and check and verify a folder of specs.
inputs:
  specs:
    description: A spec or a folder of them. With none, zsdl is only installed.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Install zsdl
      shell: bash
      run: |
        GOBIN="$RUNNER_TEMP/zsdl" go install -C "$GITHUB_ACTION_PATH" ./cmd/...
        echo "$RUNNER_TEMP/zsdl" >> "$GITHUB_PATH"
    - name: Check and verify
      if: inputs.specs != ''
      shell: bash
      env:
        SPECS: ${{ inputs.specs }}
      run: |
        zsdl check --format github -- "$SPECS"
        zsdl verify -- "$SPECS"
