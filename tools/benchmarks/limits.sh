# RESULTS [COMMIT]: The checker, the logger, the runner and the demo, each beside the fastest peer.
# shellcheck shell=bash
(($# == 1 || $# == 2)) || die "usage: tools/bench limits RESULTS [COMMIT]"
sed -n 's/^model name\s*: /Processor: /p' /proc/cpuinfo | uniq -c
tools/bench checker "$(given_path "$1")" grep
tools/bench logger
tools/bench training
tools/bench demo "${@:2}"
