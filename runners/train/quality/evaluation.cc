#include "runners/train/quality/evaluation.h"

#include "base/parallel.h"
#include "runners/train/quality/average_precision.h"

namespace mlcomply::runners {
namespace {

// The examples must carry their objects. Each image counts as one pixel wide and high.
std::vector<AnnotatedImage> TruthOf(const Examples& examples) {
  std::vector<AnnotatedImage> truth;
  for (int64_t example = 0; example < examples.count; ++example) {
    truth.push_back({example, "", 1, 1});
    for (int32_t i = 0; i < CountObjects(examples, example); ++i) {
      const auto [box, label] = ObjectOf(examples, example, i);
      truth.back().annotations.push_back({{box.left, box.top, box.width(), box.height()}, label, false});
    }
  }
  return truth;
}

std::optional<double> MeasureDetector(Backend& backend, const models::Graph& graph, const Examples& examples,
                                      std::span<const AnnotatedImage> truth, Ranks& ranks,
                                      const std::atomic<bool>& stop) {
  std::string own;
  const bool whole =
      backend.Predict(examples, stop, [&](int64_t first, int64_t count, const float* predictions) {
        std::vector<std::vector<Detection>> found(count);
        ForEachInParallel(count, ranks.place().cores, [&](size_t i) {
          const int64_t image = first + static_cast<int64_t>(i);
          found[i] = Detect(graph, predictions + i * graph.CountPredictions(), image, truth[image]);
        });
        for (const std::vector<Detection>& some : found)
          own.append(reinterpret_cast<const char*>(some.data()), some.size() * sizeof(Detection));
      });
  if (ranks.Max(whole ? 0 : 1) != 0) return std::nullopt;
  const std::string all = ranks.Gather(std::move(own));
  std::vector<Detection> detections(all.size() / sizeof(Detection));
  all.copy(reinterpret_cast<char*>(detections.data()), all.size());
  double precision = MeanAveragePrecision(truth, std::move(detections));
  ranks.Broadcast(std::as_writable_bytes(std::span(&precision, 1)));
  return precision;
}

}  // namespace

std::optional<double> MeasureQuality(Backend& backend, const models::Graph& graph, const Splits& splits,
                                     Ranks& ranks, const std::atomic<bool>& stop) {
  const Examples& examples = splits.eval;
  if (graph.detects()) {
    if (splits.truth.empty())
      return MeasureDetector(backend, graph, examples, TruthOf(examples), ranks, stop);
    return MeasureDetector(backend, graph, examples, splits.truth.first(examples.count), ranks, stop);
  }
  const std::optional<int64_t> correct = backend.CountCorrect(examples, stop);
  if (ranks.Max(correct ? 0 : 1) != 0) return std::nullopt;
  return static_cast<double>(ranks.Sum(correct.value_or(0))) / static_cast<double>(examples.count);
}

}  // namespace mlcomply::runners
