#include "runners/backends/cpu/winograd_transforms.h"

#include <algorithm>
#include <array>

#include "runners/backends/cpu/vectorised.h"

namespace mlcomply::runners::cpu::winograd {
namespace {

// The polynomials are evaluated at these points and at infinity. These round less than the usual 1 and 2.
constexpr std::array<double, 5> kPoints = {0, 0.625, -0.625, 1.5, -1.5};

template <size_t Rows, size_t Columns>
using Matrix = std::array<std::array<float, Columns>, Rows>;

// Evaluates a polynomial at the points; if `scaled`, over each one's Lagrange denominator.
template <size_t Coefficients>
constexpr Matrix<6, Coefficients> Evaluation(bool scaled) {
  Matrix<6, Coefficients> matrix{};
  for (size_t i = 0; i < kPoints.size(); ++i) {
    double power = 1;
    for (const double other : kPoints) power /= scaled && other != kPoints[i] ? kPoints[i] - other : 1;
    for (size_t j = 0; j < Coefficients; ++j, power *= kPoints[i]) matrix[i][j] = static_cast<float>(power);
  }
  matrix[5].back() = 1;
  return matrix;
}

// Row i has the coefficients of the polynomial whose roots are the points other than i.
constexpr Matrix<6, 6> Interpolation() {
  Matrix<6, 6> matrix{};
  for (size_t i = 0; i < 6; ++i) {
    matrix[i][0] = 1;
    for (size_t root = 0; root < kPoints.size(); ++root) {
      for (size_t j = 6; root != i && j-- > 0;)
        matrix[i][j] = (j > 0 ? matrix[i][j - 1] : 0) - static_cast<float>(kPoints[root]) * matrix[i][j];
    }
  }
  return matrix;
}

template <size_t Rows, size_t Columns>
constexpr Matrix<Columns, Rows> Transposed(const Matrix<Rows, Columns>& matrix) {
  Matrix<Columns, Rows> turned{};
  for (size_t i = 0; i < Rows * Columns; ++i)
    turned[i % Columns][i / Columns] = matrix[i / Columns][i % Columns];
  return turned;
}

constexpr auto kInput = Interpolation();
constexpr auto kInputBack = Transposed(kInput);
constexpr auto kWeights = Evaluation<3>(true);
constexpr auto kWeightsBack = Transposed(kWeights);
constexpr auto kOutputBack = Evaluation<kTile>(false);
constexpr auto kOutput = Transposed(kOutputBack);

constexpr std::array<float, 16> kZeros{};

// write(i, j, value) gets M X M', where read(i, j) points to X. Unrolled, so that M's zeros cost nothing.
template <class S, const auto& M, class Read, class Write>
void Transform(const Read& read, const Write& write) {
  using Vector = typename S::Vector;
  constexpr int kOut = M.size();
  constexpr int kIn = M[0].size();
  Vector half[kOut][kIn];  // NOLINT(modernize-avoid-c-arrays): a template would drop Vector's attributes.
  const auto combine = [](int row, const auto& term, Vector& sum) {
    sum = -Vector{};
#pragma GCC unroll 6
    for (int k = 0; k < kIn; ++k) {
      if (M[row][k] != 0) sum += M[row][k] * term(k);
    }
  };
#pragma GCC unroll 6
  for (int j = 0; j < kIn; ++j) {
    Vector column[kIn];  // NOLINT(modernize-avoid-c-arrays): as above.
#pragma GCC unroll 6
    for (int k = 0; k < kIn; ++k) column[k] = S::At(read(k, j));
#pragma GCC unroll 6
    for (int i = 0; i < kOut; ++i)
      combine(
          i, [&](int k) -> const Vector& { return column[k]; }, half[i][j]);
  }
  for (int i = 0; i < kOut; ++i) {
#pragma GCC unroll 6
    for (int j = 0; j < kOut; ++j) {
      Vector sum;
      combine(
          j, [&](int k) -> const Vector& { return half[i][k]; }, sum);
      write(i, j, sum);
    }
  }
}

// One tile of one vector of channels. Its pixels begin at the margin before it.
struct Tile {
  const Strip& of;
  int64_t top;
  int64_t left;
  int64_t channel;
  float* plane;
  float* column;

  bool Has(int i, int j) const {
    return static_cast<uint64_t>(top + i) < static_cast<uint64_t>(of.height) &&
           static_cast<uint64_t>(left + j) < static_cast<uint64_t>(of.width);
  }
  float* Pixel(int i, int j) const { return plane + ((top + i) * of.width + left + j) * of.block; }
  float* Entry(int i, int j) const { return column + (6 * i + j) * of.matrix_stride; }
};

// Calls visit(simd, tile).
template <class Visit>
void ForEachTile(const Strip& given, int64_t margin, const Visit& visit) {
  RunVectorised(given.block, [&]<class S>(S simd) {
    const Strip strip = given;  // The stores cannot change a copy.
    float* row = strip.matrices;
    for (int64_t top = 0; top < strip.height; top += kTile) {
      for (int64_t left = 0; left < strip.width; left += kTile, row += strip.row_stride) {
        for (int64_t block = 0; block < strip.blocks; ++block) {
          float* plane = strip.planes + block * strip.height * strip.width * strip.block;
          for (int64_t lane = 0; lane < strip.block; lane += S::kWidth) {
            const int64_t channel = block * strip.block + lane;
            visit(simd, Tile{strip, top - margin, left - margin, channel, plane + lane, row + channel});
          }
        }
      }
    }
  });
}

template <const auto& M>
void FromPlanes(const Strip& strip, int64_t margin) {
  ForEachTile(strip, margin, []<class S>(S, const Tile& tile) {
    Transform<S, M>([&](int i, int j) { return tile.Has(i, j) ? tile.Pixel(i, j) : kZeros.data(); },
                    [&](int i, int j, const typename S::Vector& value) { S::At(tile.Entry(i, j)) = value; });
  });
}

}  // namespace

void FromInput(const Strip& strip) { FromPlanes<kInput>(strip, 1); }
void FromOutputGradient(const Strip& strip) { FromPlanes<kOutputBack>(strip, 0); }

void ToOutput(const Strip& strip, const float* bias) {
  ForEachTile(strip, 0, [=]<class S>(S, const Tile& tile) {
    const typename S::Vector offset = S::At(bias != nullptr ? bias + tile.channel : kZeros.data());
    Transform<S, kOutput>([&](int i, int j) { return tile.Entry(i, j); },
                          [&](int i, int j, const typename S::Vector& value) {
                            if (tile.Has(i, j)) S::At(tile.Pixel(i, j)) = value + offset;
                          });
  });
}

// The tiles of the input overlap.
void ToInputGradient(const Strip& strip) {
  std::fill_n(strip.planes, strip.blocks * strip.height * strip.width * strip.block, 0.0F);
  ForEachTile(strip, 1, []<class S>(S, const Tile& tile) {
    Transform<S, kInputBack>([&](int i, int j) { return tile.Entry(i, j); },
                             [&](int i, int j, const typename S::Vector& value) {
                               if (tile.Has(i, j)) S::At(tile.Pixel(i, j)) += value;
                             });
  });
}

void FromWeights(const Filters& filters) {
  RunVectorised(filters.count, [&]<class S>(S) {
    const Filters of = filters;
    for (int64_t at = 0; at < of.count; at += S::kWidth) {
      Transform<S, kWeights>([&](int i, int j) { return of.weights + (3 * i + j) * of.weight_stride + at; },
                             [&](int i, int j, const typename S::Vector& value) {
                               S::At(of.matrices + (6 * i + j) * of.matrix_stride + at) = value;
                             });
    }
  });
}

void ToWeightsGradient(const Filters& filters) {
  RunVectorised(filters.count, [&]<class S>(S) {
    const Filters of = filters;
    for (int64_t at = 0; at < of.count; at += S::kWidth) {
      Transform<S, kWeightsBack>(
          [&](int i, int j) { return of.matrices + (6 * i + j) * of.matrix_stride + at; },
          [&](int i, int j, const typename S::Vector& value) {
            S::At(of.weights + (3 * i + j) * of.weight_stride + at) = value;
          });
    }
  });
}

}  // namespace mlcomply::runners::cpu::winograd
