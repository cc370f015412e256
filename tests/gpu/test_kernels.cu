#include "logger/cuda/launch.cuh"
#include "tests/gpu/test_kernels.h"

MLCOMPLY_TEST_KERNELS(MLCOMPLY_INSTANTIATE_KERNEL)
