# What tools/test and tools/bench share. Each of their parts is a file NAME.sh, whose first line describes it.
# shellcheck shell=bash

# Runs the part $2 of the folder $1, or its part `default`, with the remaining arguments. The part starts in $ROOT, with
# the functions of setup.sh. SCRATCH is an empty folder for it, and CALLER is the folder that paths are given from.
run_part() {
  local folder=$ROOT/$1 name=${2:-default} file
  if [[ $name == --list || $name == --help || $name == -h ]]; then
    for file in "$folder"/*.sh; do printf '%-15s%s\n' "$(basename "$file" .sh)" "$(sed -n '1s/^# //p' "$file")"; done
    exit
  fi
  [[ $name != */* && -f $folder/$name.sh ]] || die "there is no $1/$name.sh; $0 --list says which there are"
  export PYTHONDONTWRITEBYTECODE=1
  CALLER=$PWD
  SCRATCH=$(mktemp -d)
  trap 'rm -rf "$SCRATCH"' EXIT
  cd "$ROOT" || exit
  shift $(($# < 2 ? $# : 2))
  # shellcheck disable=SC1090
  source "$folder/$name.sh"
}

# Prints the absolute form of a path that the user has given.
given_path() (cd "$CALLER" && realpath -m "$1")

build() { "$ROOT/tools/bazel" build --noshow_progress --show_result=0 "$@"; }

# Builds the Python package, and lays it out in the folder that PACKAGE then names.
need_python_package() {
  PACKAGE=$SCRATCH/package
  # Otherwise tools/install takes this for a clone of pip's, and removes Bazel's output.
  build //compliance:mlcomply
  "$ROOT/tools/install" --python "$PACKAGE"
}
