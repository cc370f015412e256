# [SET [TARGET...]]: The C++ tests with other versions of the compiler and the libraries, from conda-forge.
# SET is ubuntu-22.04, ubuntu-24.04 or newest; without one, each is tried.
# shellcheck shell=bash disable=SC2034
source "$ROOT/tools/lib/toolchain.sh"
declare -A packages=(
  [ubuntu-22.04]="gxx_impl_linux-64=11.4 boost-cpp=1.74 fmt=8.1.1 onednn=2.3=omp* yaml-cpp=0.7"
  [ubuntu-24.04]="gxx_impl_linux-64=13.3 libboost-devel=1.83 fmt=9.1 onednn=3.11=omp* yaml-cpp=0.8 cli11=2.4"
  [newest]="gxx_impl_linux-64=16 libboost-devel=1.91 fmt=12.2 onednn=3.13=omp* yaml-cpp=0.8 cli11=2.7"
)
sets=(ubuntu-22.04 ubuntu-24.04 newest)
if (($#)); then
  [[ -v packages[$1] ]] || die "there is no set called $1; they are: ${sets[*]}"
  sets=("$1")
fi
targets=("${@:2}")
((${#targets[@]})) || targets=(//tests/{base,bindings,compliance,end_to_end,logger,models,probes,runners}/...)
need_packages "${BUILD_PACKAGES[@]}"

for set in "${sets[@]}"; do
  read -ra wanted <<<"${packages[$set]}"
  need_conda_packages "$set" "${wanted[@]}" sysroot_linux-64=2.34 libjpeg-turbo libpng zlib
  # The rest is the machine's.
  for folder in CLI dlpack protozero rapidjson x86_64-linux-gnu/mpi; do
    [[ -e $CONDA_DIR/include/${folder##*/} ]] || ln -s "/usr/include/$folder" "$CONDA_DIR/include"
  done
  mkdir -p "$CONDA_DIR/include/openssl"
  ln -sf /usr/include/{,x86_64-linux-gnu/}openssl/* "$CONDA_DIR/include/openssl"
  ln -sf /usr/include/pcre2.h "$CONDA_DIR/include"
  ln -sf /usr/lib/x86_64-linux-gnu/lib{mpi.so,crypto.a,pcre2-8.a} "$CONDA_DIR/lib"
  TOOLS=$CONDA_DIR/bin/x86_64-conda-linux-gnu-
  LIBRARIES=$CONDA_DIR
  # Without optimisation and without CUDA, which take most of a build's time.
  TOOLCHAIN=("--platform_suffix=$set" "--linkopt=-Wl,-rpath,$CONDA_DIR/lib" --copt=-O0 --copt=-U_FORTIFY_SOURCE --repo_env=CUDA_HOME=)
  bazel_tests "$set" bazel_with_toolchain test --test_timeout=3600 "${targets[@]}"
done
