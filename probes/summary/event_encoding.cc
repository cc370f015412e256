// The field numbers are those of TensorBoard's event.proto, summary.proto, histogram.proto and tensor.proto.
#include "probes/summary/event_encoding.h"

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cmath>
#include <protozero/pbf_writer.hpp>

namespace mlcomply::internal {
namespace {

using Message = protozero::pbf_writer;

template <class Word>
void AppendWord(std::string& out, Word word) {
  static_assert(std::endian::native == std::endian::little);
  out.append(reinterpret_cast<const char*>(&word), sizeof(word));
}

uint32_t MaskedCrc(std::string_view bytes) {
  const uint32_t castagnoli = boost::crc<32, 0x1EDC6F41, ~0U, ~0U, true, true>(bytes.data(), bytes.size());
  return std::rotr(castagnoli, 15) + 0xA282EAD8U;
}

std::string Framed(std::string_view event) {
  std::string record;
  AppendWord(record, uint64_t{event.size()});
  AppendWord(record, MaskedCrc(record));
  AppendWord(record.append(event), MaskedCrc(event));
  return record;
}

std::string SummaryRecord(const SummaryHead& head, const std::function<void(Message& value)>& fill) {
  std::string bytes;
  Message event(bytes);
  event.add_double(1, head.time);
  event.add_int64(2, head.step);
  {
    Message summary(event, 5);
    Message value(summary, 1);
    value.add_string(1, head.tag);
    fill(value);
  }
  return Framed(bytes);
}

}  // namespace

std::string VersionRecord(double time) {
  std::string bytes;
  Message event(bytes);
  event.add_double(1, time);
  event.add_string(3, "brain.Event:2");
  return Framed(bytes);
}

std::string ScalarRecord(const SummaryHead& head, double value) {
  return SummaryRecord(head, [&](Message& into) { into.add_float(2, static_cast<float>(value)); });
}

std::string HistogramRecord(const SummaryHead& head, const Tensor& values) {
  Statistics of = Measure(values);
  if (of.finite == 0) of.min = of.max = of.mean = of.l2 = 0;
  const size_t buckets = of.min == of.max ? 1 : 30;
  // It computes in halves, since the whole range may be more than a double holds.
  const double half_range = of.max / 2 - of.min / 2;
  std::vector<double> counts(buckets);
  values.ForEachBlock([&](std::span<const double> block) {
    for (const double value : block) {
      const double share = half_range > 0 ? (value / 2 - of.min / 2) / half_range : 0;
      if (std::isfinite(value)) ++counts[std::min(static_cast<size_t>(share * buckets), buckets - 1)];
    }
  });
  std::vector<double> right_edges;
  for (size_t i = 1; i <= buckets; ++i)
    right_edges.push_back(std::lerp(of.min, of.max, static_cast<double>(i) / static_cast<double>(buckets)));
  return SummaryRecord(head, [&](Message& into) {
    Message histogram(into, 5);
    const auto count = static_cast<double>(of.finite);
    int field = 0;
    for (const double figure : {of.min, of.max, count, of.mean * count, of.l2 * of.l2 * count})
      histogram.add_double(++field, figure);
    histogram.add_packed_double(6, right_edges.begin(), right_edges.end());
    histogram.add_packed_double(7, counts.begin(), counts.end());
  });
}

std::string TextRecord(const SummaryHead& head, std::string_view text) {
  constexpr int kStringType = 7;
  return SummaryRecord(head, [&](Message& into) {
    {
      Message tensor(into, 8);
      tensor.add_enum(1, kStringType);
      tensor.add_bytes(8, text.data(), text.size());
    }
    Message metadata(into, 9);
    Message(metadata, 1).add_string(1, "text");
  });
}

}  // namespace mlcomply::internal
