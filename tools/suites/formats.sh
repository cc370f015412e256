# [PYTEST-ARGUMENT...]: Our files against the libraries that own their formats, and jobs under mpirun.
# shellcheck shell=bash
need_packages "${BUILD_PACKAGES[@]}"
need_python_packages formats mlcommons-loadgen==6.0.17 numpy pillow pycocotools pytest safetensors tensorboard
build //runners:mlcomply-run //tests/peers:data_tool
need_python_package
PYTHONPATH=$PACKAGE pytest_tests "images, tensors, events, checkpoints and ranks" tests/formats "$@"
