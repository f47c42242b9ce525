# shellcheck shell=bash
# What the scripts share. Each starts in a new folder that holds the hosts.
set -Eeuo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

here=$PWD
exec >>"$here/printed"

# Each pattern matches a line that has been printed since the last call.
expect() {
  for pattern; do
    grep -Eq -- "$pattern" "$here/printed" || {
      head -n 60 "$here/printed" >&2
      echo "no line above matches: $pattern" >&2
      exit 1
    }
  done
  : >"$here/printed"
}
