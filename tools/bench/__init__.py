"""mkbinlog beside its yardsticks. `make bench` runs it, and docs/performance.md gives the method."""
