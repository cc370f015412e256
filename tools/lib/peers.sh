# What the benchmarks beside other loggers and beside PyTorch share.
# shellcheck shell=bash

# Builds the targets $3..., and runs the part $2 of the script tests/benchmarks/$1 with the Python of VENV.
run_beside_peers() {
  need_packages "${TEST_PACKAGES[@]}"
  if [[ -z ${QUILL_INCLUDE:-} ]] && command -v micromamba >/dev/null; then
    need_conda_package quill 7.3.0
    export QUILL_INCLUDE=$CONDA_DIR/include
  fi
  build "${@:3}"
  need_python_package
  PYTHONPATH=examples:tests/peers:tests/formats:$PACKAGE "$VENV/bin/python" "tests/benchmarks/$1" "$2"
}

beside_loggers() {
  need_python_packages official "${OFFICIAL_PACKAGES[@]}"
  run_beside_peers loggers.py "$1" //tests/benchmarks:logger_benchmark
}

beside_pytorch() {
  need_python_packages peers "${PEER_PACKAGES[@]}"
  run_beside_peers compare.py "$1" //runners:mlcomply-run //tests/benchmarks:training_benchmark //tests/peers:data_tool
}
