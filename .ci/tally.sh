# Runs steps and counts their checks. Sourced by the scripts beside it.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
results=$(mktemp) # A line for each check: "passed NAME", "failed NAME" or "skipped NAME".
clean_up() {
  rm -f "$results"
  for job in $(jobs -pr); do kill -- "-$job"; done
}
trap clean_up EXIT

# in_idle_time COMMAND...: starts a build that a later step needs, on cores that would be idle.
# That step must `wait`, and then repeat the command to see its errors.
in_idle_time() {
  set -m # A process group of its own, which can be ended as a whole.
  (renice -n 19 -p "$BASHPID" && "$@") </dev/null &>/dev/null &
  set +m
}

# check NAME COMMAND...: one check, which ends at the first command that fails.
check() {
  local name=$1 start=$SECONDS status outcome=passed
  shift
  echo "== $name"
  (
    set -e
    "$@"
  )
  status=$?
  ((status == 0)) || outcome=failed
  echo "$outcome $name" >>"$results"
  echo "== $name: $outcome in $((SECONDS - start)) s"
}

# check_tests NAME FOLDER COMMAND...: a check that runs `meson test`. Each of its tests counts too.
check_tests() {
  local name=$1 log=$2/meson-logs/testlog.json
  shift 2
  rm -f "$log"
  check "$name" "$@"
  [[ -f $log ]] || return 0
  python3 - "$name" "$log" >>"$results" <<'END'
import json, re, sys
for test in map(json.loads, open(sys.argv[2])):
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(test["result"], "failed")
    name = f"{sys.argv[1]}: {test['name']}"
    # Python's unittest exits with 0 however many of its cases it skips.
    cases = re.search(r"Ran (\d+) tests? in .*\s+OK \(skipped=(\d+)", test.get("stderr", ""))
    if cases and outcome == "passed":
        print(f"skipped {name}: {cases[2]} of {cases[1]} cases")
        if int(cases[2]) >= int(cases[1]):
            continue
    print(outcome, name)
END
}

# run_steps "ALL STEPS" [STEP...]: calls step_STEP for each one chosen, and prints the tally.
run_steps() {
  local all=$1 chosen step failed
  shift
  chosen=${*:-$all}
  for step in $chosen; do
    [[ " $all " == *" $step "* ]] || { echo "'$step' is not one of: $all" >&2 && exit 2; }
  done
  for step in $chosen; do "step_$step"; done
  echo
  grep -v '^passed' "$results"
  failed=$(grep -c '^failed' "$results")
  echo "$(grep -c '^passed' "$results") passed, $failed failed"
  ((failed == 0))
}
