# A recipe for GitHub Actions, for a repository that holds the archive of `make dist` in vendor/.
name: binlog
on: [push, pull_request]

jobs:
  consume:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        version: ["5.7", "8.0", "8.4", "9.6", "10.11"]
    env:
      VERSION: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        id: cache
        with:
          path: bin/mkbinlog
          key: mkbinlog-${{ runner.arch }}-${{ hashFiles('vendor/mkbinlog-*.tar.gz') }}
      - name: Build mkbinlog
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          tar -xf vendor/mkbinlog-*.tar.gz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP"/mkbinlog-*/tools/packages.sh install build
          make -C "$RUNNER_TEMP"/mkbinlog-* static
          install -D "$RUNNER_TEMP"/mkbinlog-*/build/mkbinlog-static bin/mkbinlog
      - name: Test on files
        run: |
          bin/mkbinlog catalog build all --set "version=$VERSION" -o fixtures
          make test-files FIXTURES=fixtures
      - name: Test on a source
        run: bin/mkbinlog serve fixtures/rotation/scenario.yaml --set "version=$VERSION" -- make test-stream
