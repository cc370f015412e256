#!/usr/bin/env bash
# tidy.sh FOLDER FILE: runs clang-tidy on a file, unless FOLDER notes that it passed just as it is now.
# tidy.sh FOLDER --precompile: parses the usual system headers once, which spares each later run half its time.
set -euo pipefail
flags=(-std=c++20 -I. -DBOOST_TEST_DYN_LINK -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL -isystem "$CUDA_HOME/include")
# Templates are checked where they are instantiated, which spares most of Boost.
clang_flags=(-fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
mkdir -p "$1"
if [[ $2 == --precompile ]]; then
  rm -f "$1"/*.pch
  # The clang-tidy from PyPI comes without a compiler.
  command -v clang++-22 >/dev/null || exit 0
  printf '#include <%s>\n' algorithm array chrono cmath filesystem fstream functional iostream map memory mutex optional \
    set span string thread unordered_map variant vector fmt/{format,ranges}.h >"$1/source.h"
  printf '#include %s\n' '"source.h"' '<boost/test/unit_test.hpp>' >"$1/test.h"
  for kind in source test; do
    clang++-22 "${flags[@]}" "${clang_flags[@]}" -fpch-instantiate-templates -x c++-header "$1/$kind.h" -o "$1/$kind.pch"
  done
  exit
fi
if grep -q '<cudnn_frontend.h>' "$2"; then flags+=(-isystem "$(tools/lib/cudnn_frontend.sh)"); fi
if grep -q '<xlsxwriter.h>' "$2"; then
  place=$(tools/bazel query --noshow_progress --output=location @xlsxwriter//:include/xlsxwriter.h)
  flags+=(-isystem "${place%%/xlsxwriter.h:*}")
fi
# The file and the project's headers that it includes. Reading the system's too would take a fifth of the time.
mapfile -t read_files < <(g++ -nostdinc -I. -MM -MG "$2" | grep -oE '[^ ]+[.](cc|h|def|cuh)\b' | xargs -r ls -d 2>/dev/null)
note=$1/$({ clang-tidy-22 --version && cat .clang-tidy "$0" "${read_files[@]}"; } | sha256sum | cut -c 1-40)
[[ -e $note ]] && exit
precompiled=$1/source.pch
if grep -q 'BOOST_AUTO_TEST_CASE' "$2"; then precompiled=$1/test.pch; fi
if [[ -e $precompiled ]]; then clang_flags+=(-include-pch "$precompiled"); fi
if ! findings=$(clang-tidy-22 --quiet "$2" -- "${flags[@]}" "${clang_flags[@]}" 2>&1); then
  echo "$findings"
  exit 1
fi
touch "$note"
