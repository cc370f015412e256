// Pooling, biases, and additions and ReLUs that follow no batch norm. Each thread writes one pack.
#pragma once

#include "runners/backends/cuda/pack.h"

namespace mlcomply::runners::cuda {

struct Plane {
  int32_t height;
  int32_t width;
  uint32_t packs;

  struct Position {
    uint32_t image;
    int32_t row;
    int32_t column;
    uint32_t pack;
  };

  MLCOMPLY_HOST_DEVICE Position PositionOf(uint32_t index) const {
    const uint32_t pixel = index / packs;
    return {pixel / width / height, static_cast<int32_t>(pixel / width % height),
            static_cast<int32_t>(pixel % width), index % packs};
  }
  MLCOMPLY_HOST_DEVICE uint32_t IndexOf(Position p) const {
    return ((p.image * height + p.row) * width + p.column) * packs + p.pack;
  }
  MLCOMPLY_HOST_DEVICE bool Holds(Position p) const {
    return p.row >= 0 && p.row < height && p.column >= 0 && p.column < width;
  }
};

struct PoolGeometry {
  Plane input;
  Plane output;
  int32_t size;
  int32_t stride;
  int32_t padding;
};

template <class T>
struct MaxPoolForward {
  PoolGeometry at;
  const T* x;
  T* y;
  Pack<uint8_t>* winners;  // It tells which place of its window each output came from.

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const Plane::Position to = at.output.PositionOf(index);
    Floats largest{};
    Pack<uint8_t> winner{};
    bool first = true;
    for (int32_t row = 0; row < at.size; ++row) {
      for (int32_t column = 0; column < at.size; ++column) {
        const Plane::Position from{to.image, to.row * at.stride - at.padding + row,
                                   to.column * at.stride - at.padding + column, to.pack};
        if (!at.input.Holds(from)) continue;
        const Floats value = Load(x, at.input.IndexOf(from));
        for (uint32_t lane = 0; lane < kPack; ++lane) {
          if (!first && value[lane] <= largest[lane]) continue;
          largest[lane] = value[lane];
          winner[lane] = static_cast<uint8_t>(row * at.size + column);
        }
        first = false;
      }
    }
    Store(y, index, largest);
    winners[index] = winner;
  }
};

// Each input gathers from the windows that cover it, so no two threads write to one place.
template <class T>
struct MaxPoolBackward {
  PoolGeometry at;
  const T* dy;
  const Pack<uint8_t>* winners;
  T* dx;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const Plane::Position from = at.input.PositionOf(index);
    const int32_t top = from.row + at.padding;
    const int32_t left = from.column + at.padding;
    Floats sum{};
    // The last window that covers this input, and the input's place in it.
    const Plane::Position last{from.image, top / at.stride, left / at.stride, from.pack};
    Plane::Position to = last;
    for (int32_t row = top - last.row * at.stride; row < at.size; row += at.stride, --to.row) {
      to.column = last.column;
      for (int32_t column = left - last.column * at.stride; column < at.size;
           column += at.stride, --to.column) {
        if (!at.output.Holds(to)) continue;
        const Floats gradient = Load(dy, at.output.IndexOf(to));
        const Pack<uint8_t> winner = winners[at.output.IndexOf(to)];
        for (uint32_t lane = 0; lane < kPack; ++lane)
          sum[lane] += winner[lane] == row * at.size + column ? gradient[lane] : 0;
      }
    }
    Store(dx, index, sum);
  }
};

// y[group][pack] = factor * the sum of x[group][row][pack] over the rows.
template <class T, class Sum>
struct SumRows {
  uint32_t rows;
  uint32_t packs;
  float factor;
  const T* x;
  Sum* y;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    Floats sum{};
    for (uint32_t row = 0; row < rows; ++row)
      AddTo(sum, Load(x, (index / packs * rows + row) * packs + index % packs));
    for (uint32_t lane = 0; lane < kPack; ++lane) sum[lane] *= factor;
    Store(y, index, sum);
  }
};

// y[group][row][pack] = factor * x[group][pack].
template <class Source, class T>
struct SpreadRows {
  uint32_t rows;
  uint32_t packs;
  float factor;
  const Source* x;
  T* y;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    Floats value = Load(x, index / packs / rows * packs + index % packs);
    for (uint32_t lane = 0; lane < kPack; ++lane) value[lane] *= factor;
    Store(y, index, value);
  }
};

template <class T>
struct AddBias {
  uint32_t packs;
  const float* bias;
  bool relu;
  T* y;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    Floats value = Load(y, index);
    AddTo(value, Load(bias, index % packs));
    if (relu) Mask(value, value);
    Store(y, index, value);
  }
};

// y = x + addend, zeroed where `mask` or, with `relu`, the sum is not positive. Both may be null.
template <class T>
struct Combine {
  const T* x;
  const T* addend;
  const T* mask;
  bool relu;
  T* y;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    Floats value = Load(x, index);
    if (addend != nullptr) AddTo(value, Load(addend, index));
    if (mask != nullptr) Mask(value, Load(mask, index));
    if (relu) Mask(value, value);
    Store(y, index, value);
  }
};

}  // namespace mlcomply::runners::cuda
