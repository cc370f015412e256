# [PYTEST-ARGUMENT...]: Records and training against the official packages and PyTorch, a download of several GB.
# shellcheck shell=bash
need_packages "${BUILD_PACKAGES[@]}"
need_python_packages peers "${PEER_PACKAGES[@]}"
build //runners:mlcomply-run //tests/peers/...
need_python_package
PYTHONPATH=$PACKAGE:tests/formats:examples pytest_tests "records and training against the peers" tests/peers "$@"
