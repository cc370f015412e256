# [--all | --from FOLDER]: The guide's programs and the Python tests, outside the checkout, against the tarball and the wheel.
# With --all they are also built from a git URL and from Bazel workspaces, each of which builds mlcomply anew.
# With --from it takes this machine's packages in that folder, in place of those of `tools/release --native`.
# shellcheck shell=bash
source "$ROOT/tests/tools/guide.sh"
need_packages cmake make pkg-config git
if [[ ${1:-} == --from ]]; then
  cp "$(given_path "$2")"/mlcomply-"$VERSION"-*"$(uname -m)".{tar.gz,whl} "$SCRATCH"
else
  tools/release --native "$SCRATCH"
fi
need_python_packages official "${OFFICIAL_PACKAGES[@]}"
tar -xzf "$SCRATCH"/*.tar.gz -C "$SCRATCH"
"$VENV/bin/pip" install -q --disable-pip-version-check --no-index --target "$SCRATCH/site" "$SCRATCH"/*.whl
prefix=$(echo "$SCRATCH"/mlcomply-*/)
mlcomply=$prefix/bin/mlcomply
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs mlcomply)
mkdir "$SCRATCH/user"
cd "$SCRATCH/user" || exit
write_guide_programs

has_its_parts() {
  local folder completed
  [[ $("$mlcomply" --version) == "mlcomply $VERSION" ]] || die "--version is wrong"
  for folder in "$prefix" "$SCRATCH/site/mlcomply"; do
    ls "$folder"/{include/mlcomply.h,include/mlcomply/logger/log.h,share/doc/mlcomply/{examples/guarded.py,lib{pcre2-dev,ssl-dev,xlsxwriter}.copyright}} >/dev/null
  done
  # shellcheck disable=SC1091 disable=SC2034
  completed=$(source "$prefix/share/bash-completion/completions/mlcomply" && COMP_WORDS=(mlcomply audit --format j) &&
    COMP_CWORD=3 && _mlcomply && echo "${COMPREPLY[*]}")
  [[ $completed == json ]] || die "the completion gives: $completed"
}

# A symbol of OpenSSL or PCRE2 that the library exported would take the place of its host's own.
needs_nothing_more() {
  local libraries=({"$prefix","$SCRATCH/site/mlcomply"}/lib/libmlcomply.so) foreign
  foreign=$(ldd "${libraries[@]}" "$mlcomply" | grep '=>' | grep -vE "$SCRATCH|lib(c|dl|m|pthread|rt|z|gcc_s|stdc\+\+)\.so" || true)
  [[ -z $foreign ]] || die "the packages need more than they bring: $foreign"
  foreign=$(nm -DA --defined-only "${libraries[@]}" | awk '$NF !~ /mlcomply/')
  [[ -z $foreign ]] || die "the library exports what is not its own: $foreign"
}

with_cmake() {
  cmake -S . -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build build >/dev/null
  logs_and_checks build/train
}

with_pkg_config() {
  cc -std=c99 -pedantic -Wall -Wextra -Werror train.c "${flags[@]}" -o train_c
  logs_and_checks ./train_c
  c++ -std=c++20 "$ROOT/tests/tools/shared_runtime.cc" "${flags[@]}" -o shared_runtime
  ./shared_runtime
}

from_pip() {
  python3 -m venv "$SCRATCH/$1"
  "$SCRATCH/$1/bin/pip" install -q --disable-pip-version-check "$2"
  mlcomply=$SCRATCH/$1/bin/mlcomply logs_and_checks "$SCRATCH/$1/bin/python" train.py
}

dumps_agree() {
  c++ -std=c++20 probe.cc "${flags[@]}" -o probe
  ./probe
  [[ $(PYTHONPATH=$SCRATCH/site "$VENV/bin/python" probe.py) == equal ]] || die "the dumps of C++ and Python differ"
}

from_bazel() {
  "${BAZEL[@]}" --nosystem_rc build --noshow_progress --cxxopt=-std=c++20 --host_cxxopt=-std=c++20 "$@" //:train
  logs_and_checks bazel-bin/train
  "${BAZEL[@]}" --nosystem_rc clean --expunge "$1"
}

step "the packages' parts" has_its_parts
step "the libraries that the packages need" needs_nothing_more
step "the C++ program, with CMake" with_cmake
step "the C program, with pkg-config" with_pkg_config
step "the functions of the C++ reference" c++ -std=c++20 "$ROOT/tests/tools/reference.cc" "${flags[@]}" -o reference
PYTHONPATH=$prefix/lib/mlcomply/python step "the tarball's Python package" logs_and_checks python3 train.py
step "the wheel, with pip" from_pip wheel "$SCRATCH"/*.whl
step "the probes of C++ and Python" dumps_agree
PYTHONPATH=$SCRATCH/site pytest_tests "the wheel's tests" "$ROOT/tests/bindings"
if [[ ! -x $SHARED/released/check ]]; then
  skip "what was released, as $SHARED/released is absent"
elif [[ ! -x $prefix/bin/mlcomply-run ]]; then
  skip "what was released, as this tarball has no mlcomply-run"
else
  step "what was released" env "PYTHONPATH=$SCRATCH/site" "$SHARED/released/check" "$prefix" "$VENV/bin/python"
fi
[[ ${1:-} == --all ]] || return 0

git clone -q "$ROOT" "$SCRATCH/mlcomply"
need_bazel
cat >BUILD <<'EOF'
cc_binary(name = "train", srcs = ["train.cc"],
          deps = ["@mlcomply//logger", "@mlcomply//compliance:checker", "@mlcomply//compliance:live"])
EOF
# These stand in for what Bazel itself would download.
printf '%s\n' 'load("@mlcomply//tools/build:repositories.bzl", "offline_repositories")' 'offline_repositories()' >>WORKSPACE
step "a Bazel workspace" from_bazel --noenable_bzlmod
rm WORKSPACE
overrides=()
external=$("$ROOT/tools/bazel" info output_base)/external
for module in apple_support buildozer platforms protobuf rules_cc rules_java rules_license rules_proto rules_python zlib; do
  mkdir -p "$SCRATCH/modules/$module"
  if [[ -d $external/$module ]]; then cp -rL "$external/$module/." "$SCRATCH/modules/$module"; fi
  echo "module(name = '$module')" >"$SCRATCH/modules/$module/MODULE.bazel"
  overrides+=("--override_module=$module=$SCRATCH/modules/$module")
done
echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' >>"$SCRATCH/modules/platforms/MODULE.bazel"
step "a Bazel module" from_bazel --enable_bzlmod --noenable_workspace --lockfile_mode=off "--registry=file://$SCRATCH/modules" "${overrides[@]}"
step "pip, from a git URL" from_pip git "git+file://$ROOT"
