# shellcheck shell=bash
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
scripts/bootstrap
install_package >/dev/null
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints a command's wall time in milliseconds, and its output only if it fails.
milliseconds() {
  local start
  start=$(date +%s%N)
  "$@" >"$work/output" 2>&1 || { cat "$work/output" >&2; return 1; }
  echo $((($(date +%s%N) - start) / 1000000))
}
# The same in microseconds and in silence, whether the command fails or not.
microseconds() {
  local start=${EPOCHREALTIME/./}
  "$@" >/dev/null 2>&1 || true
  echo $((${EPOCHREALTIME/./} - start))
}
median() { tr ' ' '\n' | grep . | sort -n | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }
ratio() { awk -v top="$1" -v bottom="$2" 'BEGIN { printf "%.2f", top / bottom }'; }
