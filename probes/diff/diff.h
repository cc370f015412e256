// Finds the first tensor on which two dumps differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probes/dump/operator_dump.h"

namespace mlcomply {

struct Dump;

struct DiffOptions {
  // Values agree if |a - b| <= threshold + rtol * |b|, if both are NaN, or if they are the same infinity.
  double threshold = 1e-5;
  double rtol = 0;
  bool only_first = true;
  std::vector<std::string> tensor_names{};  // If it is empty, all are compared.
  std::string topo_file{};                  // It gives operators and order to dumps that lack them.
  std::optional<int64_t> step{};            // Of dumps that have steps, only this one is compared.
  bool ignore_missing = false;              // A tensor that only one dump has is then no difference.
};

struct Difference {
  enum class Kind : uint8_t { kValues, kShape, kOnlyInA, kOnlyInB };

  struct Input {
    std::string name;
    std::optional<bool> agrees;  // It is empty unless both dumps have it.
  };

  struct Element {
    Shape index;
    long double a;
    long double b;
  };

  Kind kind;
  TensorOrigin origin{};
  std::optional<int64_t> step{};
  std::vector<Input> inputs{};
  Shape shape_a{};
  Shape shape_b{};
  // These are set for kValues. The worst element is the first NaN, or else the furthest beyond its tolerance.
  int64_t differing = 0;
  Element worst{};

  // Returns nothing if none differs, but a dump lacks one.
  std::optional<bool> InputsAgree() const;
};

struct DiffReport {
  std::string a;
  std::string b;
  int64_t compared = 0;
  int64_t only_in_a = 0;
  int64_t only_in_b = 0;
  // They are in execution order. The tensors that one dump lacks come last.
  std::vector<Difference> differences{};
  std::vector<std::string> notes{};  // They say what the verdict does not cover.

  bool equal() const { return differences.empty(); }
};

// It holds one tensor in memory at a time. Throws an Error if a dump cannot be read, or if the two share no
// tensor.
DiffReport Diff(const std::string& a, const std::string& b, const DiffOptions& options = {});
DiffReport Diff(Dump a, Dump b, const DiffOptions& options);

std::string RenderText(const DiffReport& report);
// Returns one line.
std::string RenderJson(const DiffReport& report);

}  // namespace mlcomply
