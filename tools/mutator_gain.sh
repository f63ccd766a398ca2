#!/usr/bin/env bash
# The edges of our decoder that libFuzzer reaches from the same seeds in the same CPU time, with its
# own mutations and with the mutator.   mutator_gain.sh MKBINLOG FUZZERS_FOLDER SECONDS
set -euo pipefail
program=$1 fuzzers=$2 seconds=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Both are measured by the program that lacks the mutator, whose own edges would count too.
edges() {
    "$fuzzers/blind-decoder" -runs=0 "$@" 2>&1 | sed -n 's/.*DONE *cov: \([0-9]*\).*/\1/p'
}

"$program" corpus -o "$scratch/corpus" --count 20 --max-size 4096 --quiet
mkdir "$scratch/seeds" && cp "$scratch"/corpus/*.binlog "$scratch/seeds"
echo "seeds alone: $(edges "$scratch/seeds") edges"
for fuzzer in blind-decoder decoder; do
    mkdir "$scratch/$fuzzer"
    # The limit ends the fuzzer with SIGKILL; any other end is a finding.
    status=0
    { (ulimit -t "$seconds" && "$fuzzers/$fuzzer" -seed=1 -max_len=4096 -artifact_prefix="$fuzzers/" \
        "$scratch/$fuzzer" "$scratch/seeds"); } 2>"$scratch/log" || status=$?
    [ $status = 137 ] || { tail -n 40 "$scratch/log" >&2 && exit 1; }
    echo "$fuzzer: $(edges "$scratch/$fuzzer" "$scratch/seeds") edges"
done
