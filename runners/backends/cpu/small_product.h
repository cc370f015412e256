#pragma once

#include <cstdint>

namespace mlcomply::runners::cpu {

// C = A B, or C += A B, on the calling thread, for matrices that fit in its cache. Unlike oneDNN's
// sgemm, it does not pack them first. B and C are dense and row-major.
struct SmallProduct {
  int64_t rows;
  int64_t inner;
  int64_t columns;  // It must be a multiple of 8.
  const float* a;
  int64_t a_row_stride;
  int64_t a_column_stride;
  const float* b;
  float* c;
  bool adds;
};

void Multiply(const SmallProduct& product);

}  // namespace mlcomply::runners::cpu
