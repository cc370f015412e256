// Writes scalars, histograms and text for TensorBoard.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"
#include "probes/tensor/tensor_view.h"

namespace mlcomply {

// The caller copies, and a thread of the writer's own writes, in the order of the calls. A tensor on a GPU is
// copied by its stream, without a wait unless 1 GiB is under way; for a graph, add it after the replay.
//
// The Add functions and Flush are safe from any thread. A call that is refused says so, and a failure to
// write is returned by later calls; Close returns either.
class SummaryWriter {
 public:
  // Makes a writer that is off, and whose calls do nothing.
  SummaryWriter();
  // Creates the folder and a new event file in it. Throws an Error.
  explicit SummaryWriter(const std::string& folder);
  SummaryWriter(SummaryWriter&&) noexcept;
  SummaryWriter& operator=(SummaryWriter&&) noexcept;
  // Closes, and prints a failure that no Close has returned.
  ~SummaryWriter();

  // TensorBoard keeps scalars as floats, and drops a tag's points when its step goes back.
  Status AddScalar(std::string_view tag, double value, int64_t step);
  Status AddScalar(std::string_view tag, const TensorView& one_element, int64_t step);
  Status AddHistogram(std::string_view tag, const TensorView& values, int64_t step);
  // TensorBoard shows it as Markdown.
  Status AddText(std::string_view tag, std::string_view text, int64_t step);

  // Returns when all is in the file. It waits for the GPU if values are under way.
  Status Flush();
  Status Close();

 private:
  class Open;
  std::unique_ptr<Open> open_;
};

}  // namespace mlcomply
