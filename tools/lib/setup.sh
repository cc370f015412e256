# Finds or installs what the scripts in tools/ need. Source it; messages go to standard error.
# shellcheck shell=bash disable=SC2034

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${MLCOMPLY_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mlcomply}
BAZEL_VERSION=$(<"$ROOT/.bazelversion")
VERSION=$(sed -n 's/.*kVersion = "\(.*\)".*/\1/p' "$ROOT/logger/version.h")

# The name of a Boost package, with @ for the library. Debian 12 has two versions of Boost, which exclude each other.
BOOST_PACKAGE=libboost-@-dev
if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then BOOST_PACKAGE=libboost-@1.81-dev; fi
LIBRARY_PACKAGES=(g++ "${BOOST_PACKAGE/@/log}" libcli11-dev libdlpack-dev libfmt-dev libpcre2-dev libprotozero-dev
  libssl-dev libyaml-cpp-dev rapidjson-dev zlib1g-dev)
BUILD_PACKAGES=("${LIBRARY_PACKAGES[@]}" dataset-fashion-mnist libdnnl-dev libjpeg-dev libopenmpi-dev libpng-dev
  openmpi-bin)

TEST_PACKAGES=("${BUILD_PACKAGES[@]}" "${BOOST_PACKAGE/@/test}" libspdlog-dev openssl python3)
OFFICIAL_PACKAGES=(mlperf-logging==4.1.68 pytest)
LOADGEN_PACKAGES=(mlcommons-loadgen==6.0.17 numpy pytest pyyaml)
PEER_PACKAGES=(mlperf-logging==4.1.68 mlperf-compliance==0.0.10 numpy pycocotools pytest safetensors tensorboard timm torch
  torchvision)

say() { printf 'mlcomply: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

is_debian() { grep -qsx ID=debian /etc/os-release; }

# An empty CUDA_HOME leaves the CUDA code out.
has_cuda() { [[ -n ${CUDA_HOME-unset} && -x ${CUDA_HOME-/usr/local/cuda}/bin/nvcc ]]; }

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is no Debian system, so nothing is installed; the equivalents of these are needed: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "packages are missing and so is sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the package lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-remove --no-install-recommends \
    "${missing[@]}" >&2 || die "apt-get could not install these without removing others (one Boost's headers" \
    "replace another's), or at all; to see why and decide, run: sudo apt-get install ${missing[*]}"
}

# Sets CONDA_DIR to an environment called $1 that holds the packages named after it.
need_conda_packages() {
  CONDA_DIR=$CACHE/conda-$1
  shift
  [[ $(cat "$CONDA_DIR/.complete" 2>/dev/null) == "$*" ]] && return
  command -v micromamba >/dev/null || die "micromamba is needed, to install from conda-forge: $*"
  say "installing from conda-forge in $CONDA_DIR: $*"
  rm -rf "$CONDA_DIR"
  micromamba create -y -q -p "$CONDA_DIR" -c conda-forge "$@" >&2 || die "micromamba could not install: $*"
  echo "$*" >"$CONDA_DIR/.complete"
}

# Sets CONDA_DIR to an environment that holds the package $1 in version $2.
need_conda_package() {
  CONDA_DIR=$CACHE/conda-$1-$2
  [[ -e $CONDA_DIR/.complete ]] || need_conda_packages "$1-$2" "$1=$2"
}

# Downloads the program at $1 to $2, checked against the SHA-256 sum at $3 where one is published.
need_download() {
  [[ -x $2 ]] && return
  need_packages ca-certificates curl
  say "downloading $1 to $2"
  mkdir -p "$(dirname "$2")"
  curl -fsSL --retry 3 -o "$2.part" "$1" || die "could not download $1; put the program on the PATH instead"
  if [[ -n ${3:-} ]]; then
    local published
    published=$(curl -fsSL --retry 3 "$3") || die "could not download $3"
    sha256sum --check --status <<<"${published%% *}  $2.part" || die "$1 does not match its checksum; try again"
  fi
  chmod +x "$2.part"
  mv "$2.part" "$2"
}

# Sets the array BAZEL to the command that runs the program $1.
use_bazel() {
  local prefix
  prefix=$(dirname "$(dirname "$(readlink -f "$1")")")
  BAZEL=("$1")
  if [[ -d $prefix/conda-meta && -x $prefix/bin/bazel-real ]]; then
    # conda's wrapper splits quoted arguments, and its Bazel works only with its own Java and output root.
    BAZEL=(env "JAVA_HOME=$prefix/lib/jvm" "$prefix/bin/bazel-real" "--output_user_root=$prefix/share/bazel")
  fi
}

find_bazel() {
  # Launchers such as Bazelisk run tools/bazel themselves, and name the real program in BAZEL_REAL.
  local CONDA_DIR on_path=${BAZEL_REAL:-$(command -v bazel || command -v bazelisk || true)}
  if [[ -n $on_path && ! $on_path -ef $ROOT/tools/bazel ]]; then
    use_bazel "$on_path"
    [[ $(cd "$ROOT" && "$on_path" --version 2>/dev/null) == "bazel $BAZEL_VERSION"* ]] && return
    say "$on_path is not Bazel $BAZEL_VERSION, so it is not used"
  fi
  local release=$CACHE/bazel-$BAZEL_VERSION
  if [[ ! -x $release ]] && command -v micromamba >/dev/null; then
    need_conda_package bazel "$BAZEL_VERSION"
    use_bazel "$CONDA_DIR/bin/bazel"
  else
    local url=${MLCOMPLY_BAZEL_RELEASES:-https://github.com/bazelbuild/bazel/releases/download}
    url+=/$BAZEL_VERSION/bazel-$BAZEL_VERSION-linux-$(uname -m | sed s/aarch64/arm64/)
    need_download "$url" "$release" "$url.sha256"
    use_bazel "$release"
  fi
}

# Sets the array BAZEL to the command that runs the pinned Bazel.
need_bazel() {
  find_bazel
  if [[ $(uname -m) != x86_64 || $(g++ -dumpversion 2>/dev/null) != 12 ]]; then BAZEL+=("--bazelrc=$ROOT/tools/build/portable.bazelrc"); fi
}

# Sets VENV to a Python environment called $1 that holds the packages named after it.
need_python_packages() {
  VENV=$CACHE/venv-$1
  shift
  [[ $(cat "$VENV/.complete" 2>/dev/null) == "$*" ]] && return
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
  say "installing with pip in $VENV: $*"
  python3 -m venv "$VENV" || die "could not create $VENV"
  "$VENV/bin/pip" install -q --disable-pip-version-check "$@" >&2 || die "pip could not install: $*"
  echo "$*" >"$VENV/.complete"
}

# Puts clang-tidy-22 on the PATH. Ubuntu has no such package.
need_clang_tidy() {
  local VENV
  if is_debian; then
    need_packages clang-tidy-22
  else
    need_python_packages clang-tidy 'clang-tidy==22.*'
    ln -sf clang-tidy "$VENV/bin/clang-tidy-22"
    PATH+=:$VENV/bin
  fi
}
