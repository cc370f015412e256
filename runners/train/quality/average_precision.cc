#include "runners/train/quality/average_precision.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace mlcomply::runners {
namespace {

constexpr int kOverlaps = 10;
constexpr int kRecalls = 101;
constexpr int64_t kMostOfACategory = 100;

enum class Outcome : uint8_t { kFalse, kTrue, kIgnored };

struct Judged {
  float score;
  std::array<Outcome, kOverlaps> outcomes;
};

// A crowd is measured by how much of the detection it covers.
double OverlapOf(const Rectangle& found, const Annotation& truth) {
  const Rectangle& real = truth.place;
  const double width =
      std::min(found.left + found.width, real.left + real.width) - std::max(found.left, real.left);
  const double height =
      std::min(found.top + found.height, real.top + real.height) - std::max(found.top, real.top);
  if (width <= 0 || height <= 0) return 0;
  const double own = found.width * found.height;
  return width * height / (truth.crowd ? own : own + real.width * real.height - width * height);
}

// `taken` has a place for each annotation. A crowd excuses any number of detections.
Outcome Judge(const Detection& detection, const AnnotatedImage& image, double least,
              std::vector<bool>& taken) {
  bool in_crowd = false;
  double best = least;
  size_t match = taken.size();
  for (size_t i = 0; i < taken.size(); ++i) {
    const Annotation& truth = image.annotations[i];
    if (truth.label != detection.label || taken[i]) continue;
    const double overlap = OverlapOf(detection.place, truth);
    in_crowd = in_crowd || (truth.crowd && overlap >= least);
    if (truth.crowd || overlap < best) continue;
    best = overlap;
    match = i;
  }
  if (match == taken.size()) return in_crowd ? Outcome::kIgnored : Outcome::kFalse;
  taken[match] = true;
  return Outcome::kTrue;
}

// It takes the detections of one image and category, the best first.
void JudgeAll(std::span<const Detection> detections, const AnnotatedImage& image,
              std::vector<Judged>& judged) {
  std::vector<std::vector<bool>> taken(kOverlaps, std::vector<bool>(image.annotations.size()));
  for (const Detection& detection : detections) {
    judged.push_back({detection.score, {}});
    // Spelt so as to round as NumPy's linspace does, like the recalls below.
    for (int i = 0; i < kOverlaps; ++i)
      judged.back().outcomes[i] =
          Judge(detection, image, i * ((0.95 - 0.5) / (kOverlaps - 1)) + 0.5, taken[i]);
  }
}

double AveragePrecision(const std::vector<Judged>& best_first, int overlap, int64_t real) {
  std::vector<double> precisions;  // There is one for each true detection.
  double counted = 0;
  for (const Judged& each : best_first) {
    counted += each.outcomes[overlap] == Outcome::kIgnored ? 0 : 1;
    if (each.outcomes[overlap] == Outcome::kTrue)
      precisions.push_back(static_cast<double>(precisions.size() + 1) / counted);
  }
  double sum = 0;
  double best = 0;
  for (int recall = kRecalls - 1; recall >= 0; --recall) {
    for (; !precisions.empty() &&
           static_cast<double>(precisions.size()) / static_cast<double>(real) >= recall * 0.01;
         precisions.pop_back())
      best = std::max(best, precisions.back());
    sum += best;
  }
  return sum / kRecalls;
}

}  // namespace

double MeanAveragePrecision(std::span<const AnnotatedImage> truth, std::vector<Detection> detections) {
  std::map<int32_t, int64_t> real;
  for (const AnnotatedImage& image : truth) {
    for (const Annotation& annotation : image.annotations) {
      if (!annotation.crowd) ++real[annotation.label];
    }
  }
  std::ranges::stable_sort(detections, {},
                           [](const Detection& of) { return std::tuple(of.image, of.label, -of.score); });
  std::map<int32_t, std::vector<Judged>> judged;
  for (auto first = detections.begin(), end = first; first != detections.end(); first = end) {
    while (end != detections.end() && end->image == first->image && end->label == first->label) ++end;
    JudgeAll({&*first, static_cast<size_t>(std::min(end - first, kMostOfACategory))}, truth[first->image],
             judged[first->label]);
  }
  double sum = 0;
  for (const auto& [label, count] : real) {
    std::ranges::stable_sort(judged[label], std::greater(), &Judged::score);
    for (int overlap = 0; overlap < kOverlaps; ++overlap)
      sum += AveragePrecision(judged[label], overlap, count);
  }
  return real.empty() ? 0 : sum / static_cast<double>(real.size() * kOverlaps);
}

}  // namespace mlcomply::runners
