// A function so marked is compiled for old processors and for those with wider vectors, and chosen when the
// program starts.
#pragma once

#include <cstdint>

#if defined(__x86_64__) && !defined(__clang__)
#define MLCOMPLY_VECTORISED __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
// These use fused multiply-adds, which round differently. GCC 11 cannot choose by the level of x86-64.
#if __GNUC__ >= 12
#define MLCOMPLY_FUSED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define MLCOMPLY_FUSED __attribute__((flatten, target_clones("fma", "default")))
#endif
#else
#define MLCOMPLY_VECTORISED
#define MLCOMPLY_FUSED
#endif

namespace mlcomply::runners::cpu {

// One register of floats. Only references to a Vector are passed, as their ABI is the same everywhere.
template <int kLaneCount>
struct Simd {
  static constexpr int64_t kWidth = kLaneCount;
  // GCC ignores a size that depends on a template's parameter in an alias.
  typedef float Vector  // NOLINT(modernize-use-using)
      __attribute__((vector_size(sizeof(float) * kLaneCount), aligned(4), may_alias));

  static Vector& At(float* values) { return *reinterpret_cast<Vector*>(values); }
  static const Vector& At(const float* values) { return *reinterpret_cast<const Vector*>(values); }
};

template <class Kernel>
MLCOMPLY_FUSED void RunWithEightLanes(const Kernel& kernel) {
  kernel(Simd<8>());
}

#if defined(__x86_64__) && !defined(__clang__)
template <class Kernel>
__attribute__((flatten, target("avx512f"))) void RunWithAvx512(const Kernel& kernel) {
  kernel(Simd<16>());
}
#endif

// Calls `kernel` with the widest Simd that the processor has and that divides `channels`, a multiple of 8.
template <class Kernel>
void RunVectorised([[maybe_unused]] int64_t channels, const Kernel& kernel) {
#if defined(__x86_64__) && !defined(__clang__)
  if (channels % 16 == 0 && __builtin_cpu_supports("avx512f")) return RunWithAvx512(kernel);
#endif
  RunWithEightLanes(kernel);
}

}  // namespace mlcomply::runners::cpu
