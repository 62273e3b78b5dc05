version: "2"
run:
  build-tags: [debian, platforms]
linters:
  default: standard
  enable: [errorlint, lll, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      # Output goes through writers that keep their first error.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    lll:
      line-length: 140
    misspell:
      ignore-rules: [invarient, nmae]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
