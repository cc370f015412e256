# The compiler and the libraries of a release. Source it after setup.sh.
#
# The programs are linked against glibc 2.28 and against the libstdc++ of that time. What C++20 needs beyond
# that is linked in. So a host program and libmlcomply share one C++ runtime, with its exceptions and streams.
# shellcheck shell=bash disable=SC2034

source "$ROOT/tools/lib/toolchain.sh"

# Unpacks Debian's packages for the architecture $1 into the folder $2, without installing them.
unpack_debian_packages() (
  local architecture=$1 folder=$2 package
  local options=(-qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State::Lists=$folder/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$folder")
  say "unpacking for $architecture in $folder: ${*:3}"
  mkdir -p "$folder/lists"
  cd "$folder" || exit
  apt-get "${options[@]}" update >&2 || say "apt-get update failed; trying the package lists at hand"
  apt-get "${options[@]}" download "${@:3}" >&2 || die "apt-get could not download for $architecture: ${*:3}"
  for package in *.deb; do dpkg-deb -x "$package" .; done
  rm -rf lists ./*.deb ./*.bin
)

# The linker takes a symbol from the first of these that has it.
write_cxx_runtime() {
  local source
  for source in iostream_init single_threaded fmt; do
    "${TOOLS}g++" -std=c++20 -O2 -fPIC -DNDEBUG -ffunction-sections -isystem include -c "$ROOT/tools/build/manylinux/$source.cc"
  done
  "${TOOLS}ar" rcs lib/libfmt.a fmt.o
  "${TOOLS}ar" rcs lib/libbackports.a iostream_init.o single_threaded.o
  "${TOOLS}readelf" --dyn-syms --wide "$("${TOOLS}g++" -print-file-name=libstdc++.so)" |
    awk -v versions=versions.lds -f "$ROOT/tools/build/manylinux/old_interface.awk" >old_interface.s
  "${TOOLS}gcc" -shared -nostdlib old_interface.s -Wl,--version-script=versions.lds,-soname,libstdc++.so.6 -o old_interface.so
  echo "INPUT(\"$PWD/old_interface.so\" -lbackports \"$("${TOOLS}g++" -print-file-name=libstdc++.a)\")" >lib/libstdc++.so
}

gather_libraries() {
  local arch=$1 debian=debian/usr/lib/$1-linux-gnu
  mkdir include lib
  ln -s /usr/include/{boost,CLI,dlpack,protozero,rapidjson,zconf.h,zlib.h} "$CONDA_DIR/include/fmt" include
  unpack_debian_packages "$(sed 's/x86_64/amd64/; s/aarch64/arm64/' <<<"$arch")" "$PWD/debian" \
    "${BOOST_PACKAGE/@/log}" "${BOOST_PACKAGE/@/thread}" "${BOOST_PACKAGE/@/filesystem}" "${BOOST_PACKAGE/@/test}" \
    libpcre2-dev libssl-dev libyaml-cpp-dev zlib1g
  cp "$debian"/lib{boost_{log,thread,filesystem,unit_test_framework},crypto,pcre2-8}.a lib
  # OpenSSL's configuration is in a folder of the architecture.
  cp -r debian/usr/include/{pcre2.h,openssl} include
  cp "debian/usr/include/$arch-linux-gnu"/openssl/* include/openssl
  cp -L "debian/lib/$arch-linux-gnu/libz.so.1" lib
  ln -s libz.so.1 lib/libz.so
  if [[ $arch == x86_64 ]]; then
    # Debian's static yaml-cpp cannot go into a shared library on x86-64.
    ln -s "$CONDA_DIR"/include/{yaml-cpp,oneapi,j{config,error,morecfg,peglib}.h,png{,conf,libconf}.h} "/usr/include/$arch-linux-gnu/mpi" include
    ln -s "$CONDA_DIR"/lib/lib{yaml-cpp.a,dnnl.so,jpeg.so,png.so} "/usr/lib/$arch-linux-gnu/libmpi.so" lib
  else
    cp -r debian/usr/include/yaml-cpp include
    cp "$debian/libyaml-cpp.a" lib
    if [[ -n $CUDA_RELEASE ]]; then
      "$VENV/bin/pip" install -q --disable-pip-version-check --no-deps --target cuda --platform "manylinux2014_$arch" \
        --platform "manylinux_2_28_$arch" "nvidia-cuda-runtime==$CUDA_RELEASE.*" >&2
      cp cuda/nvidia/*/lib/libcudart_static.a lib || die "a release needs CUDA 13 or later; or leave it out, with CUDA_HOME="
    fi
  fi
  write_cxx_runtime
}

# Prepares to build for the architecture $1. Sets:
#   CONDA_DIR, VENV  where the compilers, patchelf and auditwheel are
#   TOOLS            what the paths of GCC and binutils begin with
#   LIBRARIES        a folder with include/ and lib/
#   TOOLCHAIN        the array of flags for bazel_with_toolchain
#   EMULATOR         the array of words that runs a program of that architecture
need_manylinux() {
  local arch=$1 recipe
  [[ $(uname -m) == x86_64 ]] || die "releases are built on x86-64; for this machine's own packages, run: tools/release --native"
  need_packages "${BUILD_PACKAGES[@]}" qemu-user
  need_python_packages release auditwheel==6.4.2
  need_conda_packages manylinux gxx_impl_linux-{64,aarch64}=14.3 sysroot_linux-{64,aarch64}=2.28 fmt=12.2 libjpeg-turbo libpng \
    'onednn=3.13=omp*' patchelf yaml-cpp-static=0.7
  TOOLS=$CONDA_DIR/bin/$arch-conda-linux-gnu-
  LIBRARIES=$CACHE/manylinux-$arch
  CUDA_RELEASE=
  if has_cuda; then CUDA_RELEASE=$("${CUDA_HOME-/usr/local/cuda}/bin/nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'); fi
  recipe=$(cat "${BASH_SOURCE[0]}" "$ROOT"/tools/build/manylinux/* - <<<"$CUDA_RELEASE" | sha256sum | cut -c 1-16)
  if [[ ! -e $LIBRARIES/$recipe ]]; then
    rm -rf "$LIBRARIES"
    mkdir -p "$LIBRARIES"
    (cd "$LIBRARIES" || exit; gather_libraries "$arch")
    mkdir "$LIBRARIES/$recipe"
  fi
  # Bazel does not watch these libraries. The recipe's name in a flag makes it link again when they change.
  TOOLCHAIN=("--platform_suffix=$arch" "--linkopt=-L$LIBRARIES/$recipe" --copt=-UBOOST_LOG_DYN_LINK --copt=-UBOOST_TEST_DYN_LINK
    --define=cxx_runtime=static "--action_env=NVCC_PREPEND_FLAGS=-ccbin ${TOOLS}g++ -target-dir x86_64-linux")
  EMULATOR=()
  if [[ $arch == aarch64 ]]; then
    EMULATOR=(qemu-aarch64 -L "$CONDA_DIR/$arch-conda-linux-gnu/sysroot"
      -E "LD_LIBRARY_PATH=$(dirname "$("${TOOLS}g++" -print-file-name=libstdc++.so.6)"):$LIBRARIES/lib")
  fi
}
