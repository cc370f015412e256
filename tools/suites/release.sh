# [FOLDER [PART...]]: The packages that tools/release has left in dist/ or FOLDER, on other systems.
# The parts are:
#   packages  The guide's programs against the x86-64 packages.
#   oldest    The same under glibc 2.28 and the libstdc++ of GCC 8, as RHEL 8 has them.
#   pythons   The wheel's tests on the oldest and the newest Python.
#   arm       The guide's programs against the aarch64 packages, and the published logs, under qemu-user.
#   arm-tests The logger's, the checker's and the C interface's tests, under qemu-user.
# shellcheck shell=bash
source "$ROOT/tools/lib/manylinux.sh"
source "$ROOT/tests/tools/guide.sh"
dist=$(given_path "${1:-$ROOT/dist}")
parts=("${@:2}")
((${#parts[@]})) || parts=(packages oldest pythons arm arm-tests)
cd "$SCRATCH" || exit
write_guide_programs

# Sets prefix and site to the unpacked tarball and wheel of the architecture $1.
unpack() {
  prefix=$SCRATCH/mlcomply-$VERSION-linux-$1
  site=$SCRATCH/site-$1
  tar -xzf "$dist/${prefix##*/}.tar.gz" || die "run tools/release first"
  python3 -m zipfile -e "$dist/mlcomply-$VERSION"-*manylinux_2_28_"$1".whl "$site"
}

# Builds the guide's C and C++ programs against $prefix. They and the command then run through the words given.
try_tarball() {
  local program flags=("-I$prefix/include" "-I$prefix/include/mlcomply" "-L$prefix/lib" "-L$LIBRARIES/lib" "-Wl,-rpath,$prefix/lib"
    "-Wl,--allow-shlib-undefined" -lmlcomply -pthread)
  "${TOOLS}gcc" train.c "${flags[@]}" -o train_c
  for program in train.cc "$ROOT/tests/tools/shared_runtime.cc"; do
    "${TOOLS}g++" -std=c++20 "$program" "${flags[@]}" -o "$(basename "$program" .cc)"
  done
  mlcomply=$SCRATCH/mlcomply
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "$@" "$prefix/bin/mlcomply")" >"$mlcomply"
  chmod +x "$mlcomply"
  step "the C program" logs_and_checks "$@" ./train_c
  step "the C++ program" logs_and_checks "$@" ./train
  step "exceptions between a program and the library" "$@" ./shared_runtime
}

part_packages() { suite packages --from "$dist"; }

part_oldest() {
  local runtime sysroot loader
  need_conda_packages gcc8-runtime libstdcxx-ng=8.5 libgcc-ng=8.5
  runtime=$CONDA_DIR/lib
  need_manylinux x86_64
  unpack x86_64
  sysroot=$CONDA_DIR/x86_64-conda-linux-gnu/sysroot
  loader=("$sysroot/lib64/ld-linux-x86-64.so.2" --inhibit-cache --library-path "$sysroot/lib64:$runtime:$LIBRARIES/lib")
  try_tarball "${loader[@]}"
  compare_published_training "$mlcomply"
  need_conda_packages python-3.9 python=3.9
  step "the Python program" logs_and_checks env "PYTHONPATH=$site" "${loader[@]}" "$CONDA_DIR/bin/python" train.py
}

part_pythons() {
  local python
  for python in 3.9 3.15; do
    need_conda_packages "python-$python" "python=$python"
    "$CONDA_DIR/bin/python" -m venv "venv-$python"
    "venv-$python/bin/pip" install -q --disable-pip-version-check "${OFFICIAL_PACKAGES[@]}" "$dist/mlcomply-$VERSION"-*manylinux_2_28_x86_64.whl
    VENV=$SCRATCH/venv-$python
    PATH=$VENV/bin:$PATH pytest_tests "the wheel's tests on Python $python" "$ROOT/tests/bindings"
  done
}

part_arm() {
  local python
  need_conda_packages python-3.9-aarch64 --platform=linux-aarch64 --no-pyc python=3.9
  python=$CONDA_DIR/bin/python
  need_manylinux aarch64
  unpack aarch64
  try_tarball "${EMULATOR[@]}"
  step "the Python program" logs_and_checks env "PYTHONPATH=$site" "${EMULATOR[@]}" "$python" train.py
  compare_published_training "$mlcomply"
}

part_arm-tests() {
  need_manylinux aarch64
  # Debian's Boost.Test asks glibc 2.34 for the size of a signal stack.
  need_packages libc6-arm64-cross
  EMULATOR+=(-L /usr/aarch64-linux-gnu)
  cd "$ROOT" || exit
  bazel_tests "the tests on aarch64" bazel_with_toolchain test "--run_under=$(printf '%q ' "${EMULATOR[@]}")" --test_timeout=1800 \
    --test_lang_filters=cc --build_tests_only //tests/{base,bindings,compliance,logger,probes}:all
  cd "$SCRATCH" || exit
}

for part in "${parts[@]}"; do
  declare -F "part_$part" >/dev/null || die "there is no part called $part; they are packages, oldest, pythons, arm and arm-tests"
done
for part in "${parts[@]}"; do "part_$part"; done
