#include "logger/cuda/kernels.h"
#include "logger/cuda/launch.cuh"

MLCOMPLY_LOGGER_KERNELS(MLCOMPLY_INSTANTIATE_KERNEL)
