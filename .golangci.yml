version: "2"
linters:
  enable:
    - containedctx
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - modernize
    - nilnil
    - noctx
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Stories read better in the words of the package that they are told in.
      dot-import-whitelist: [pi-goal/goal, pi-goal/e2e/scripted, pi-goal/e2e/story]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go|e2e/cmd/bench/|e2e/story/
        linters: [revive]
        text: dot-imports
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
