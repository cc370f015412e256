// Writes what each operator of a step has computed, for people and for `mlcomply diff`.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "probes/tensor/tensor_view.h"

namespace mlcomply {

// A tensor's name, and how it came about.
struct TensorOrigin {
  std::string name;
  std::string op{};    // This operator made it. What is given, such as weights, has none.
  std::string type{};  // This is the operator's kind, as in "Convolution".
  std::vector<std::string> inputs{};
};

struct DumpOptions {
  std::string folder;  // It must not hold a dump yet.
  bool text = true;    // It asks for operators.txt.
  bool binary = true;  // It asks for a .npy file for each tensor, and index.jsonl.
  bool inputs = false;
  std::string steps{};                   // Write them as in "0,10-12,100-". Empty means all.
  std::vector<std::string> operators{};  // These are shell patterns for names. Empty means all.
  int64_t first_values = 5;              // The text shows this many values.
  // Record then only queues a copy, and may be captured in a graph. Flush writes the copies.
  bool lazy = false;
};

// Use it from one thread at a time. A failure is returned by the call, and again by Close.
class OperatorDump {
 public:
  // Makes a dump that is off, and whose calls do nothing.
  OperatorDump();
  // Throws an Error for bad options, and for a folder that cannot be written.
  explicit OperatorDump(DumpOptions options);
  OperatorDump(OperatorDump&&) noexcept;
  OperatorDump& operator=(OperatorDump&&) noexcept;
  // Closes, and prints a failure that no Close has returned.
  ~OperatorDump();

  bool Wants(int64_t step) const;

  // Sets the step of what is written from now on, which is 0 at first. A lazy dump first flushes what the
  // last step has left.
  void SetStep(int64_t step);

  // `inputs` go with the first names of `origin.inputs`, and are written if the options ask for them and the
  // step has not had them yet. Unless the dump is lazy, this waits for a tensor on a GPU. In a lazy dump a
  // name that comes again replaces its values, and is refused if its layout has changed.
  Status Record(const TensorOrigin& origin, const TensorView& tensor,
                std::span<const TensorView> inputs = {});

  // If the dump is lazy and the step is wanted, it waits once for the GPU, and writes what a graph holds and
  // what was recorded since the last flush. Call it after a replay, and destroy the graph before the dump.
  Status Flush();

  // Flushes what was recorded since the last Flush.
  Status Close();

 private:
  class Open;
  std::unique_ptr<Open> open_;
};

// Whether one of the shell patterns matches, or there is none.
bool MatchesAny(const std::vector<std::string>& patterns, const std::string& name);

}  // namespace mlcomply
