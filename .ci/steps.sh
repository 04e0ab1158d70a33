# Sourced by run and full. A step that fails counts as one failure, and the later steps still run.
set -uo pipefail
export CI=true ORT_DISABLE_TELEMETRY=1
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

passed=0 failed=0 skipped=0
report=$(mktemp)
trap 'rm -f "$report"' EXIT

step() {
  echo "== $*"
  "$@" || { failed=$((failed + 1)); return 1; }
}

# A step without which nothing else can run.
need() { step "$@" || finish; }

# A Vitest command. Its counts are read from its JSON report.
tests() {
  local status=0 p f s
  echo "== $*"
  : >"$report"
  "$@" --reporter=default --reporter=json --outputFile.json="$report" || status=$?
  read -r p f s < <(node -e '
    const report = JSON.parse(fs.readFileSync(process.argv[1], "utf8") || "{}")
    console.log([report.numPassedTests, report.numFailedTests, report.numPendingTests].map((n) => n ?? 0).join(" "))
  ' "$report")
  # A file that does not load fails no test, and neither does a run that finds none.
  if ((f == 0 && (status != 0 || p == 0))); then f=1; fi
  passed=$((passed + p)) failed=$((failed + f)) skipped=$((skipped + s))
}

install_chromium() {
  [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq chromium; }
}

finish() {
  ((skipped == 0)) || echo "Skipped tests: $skipped"
  echo "$passed passed, $failed failed"
  exit $((failed > 0))
}
