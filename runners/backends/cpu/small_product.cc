#include "runners/backends/cpu/small_product.h"

#include "runners/backends/cpu/vectorised.h"

namespace mlcomply::runners::cpu {
namespace {

// Computes one block of C, which stays in registers. `kStride` is that of A's rows, or 0 if it is not known
// here.
template <class S, int kRows, int kVectors, int kStride>
void MultiplyBlock(const SmallProduct& of, int64_t row, int64_t column) {
  using Vector = typename S::Vector;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a template would drop Vector's attributes.
  Vector sums[kRows][kVectors] = {};
  const float* a = of.a + row * of.a_row_stride;
  const float* b = of.b + column;
  for (int64_t k = 0; k < of.inner; ++k, a += of.a_column_stride, b += of.columns) {
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
      for (int j = 0; j < kVectors; ++j)
        sums[i][j] += a[i * (kStride != 0 ? kStride : of.a_row_stride)] * S::At(b + j * S::kWidth);
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
    for (int j = 0; j < kVectors; ++j) {
      Vector& result = S::At(of.c + (row + i) * of.columns + column + j * S::kWidth);
      if (of.adds) sums[i][j] += result;
      result = sums[i][j];
    }
  }
}

template <class S, int kRows, int kVectors, int kStride>
void MultiplyColumns(const SmallProduct& of, int64_t column) {
  int64_t row = 0;
  for (; row + kRows <= of.rows; row += kRows) MultiplyBlock<S, kRows, kVectors, kStride>(of, row, column);
  for (; row < of.rows; ++row) MultiplyBlock<S, 1, kVectors, kStride>(of, row, column);
}

}  // namespace

void Multiply(const SmallProduct& product) {
  RunVectorised(product.columns, [&]<class S>(S) {
    const SmallProduct of = product;  // The stores cannot change a copy.
    int64_t column = 0;
    // AVX-512 has twice as many registers.
    for (; column + 2 * S::kWidth <= of.columns; column += 2 * S::kWidth)
      MultiplyColumns<S, S::kWidth / 2, 2, 0>(of, column);
    if (column == of.columns) return;
    // With one vector to a row, the loop is too short to hide the arithmetic of addresses.
    if (of.a_row_stride == 1) return MultiplyColumns<S, 8, 1, 1>(of, column);
    if (of.a_row_stride == S::kWidth) return MultiplyColumns<S, 8, 1, S::kWidth>(of, column);
    MultiplyColumns<S, 8, 1, 0>(of, column);
  });
}

}  // namespace mlcomply::runners::cpu
