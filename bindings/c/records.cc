#include <map>
#include <mutex>

#include "bindings/c/boundary.h"
#include "logger/deferred/probe.h"
#include "logger/dynamic.h"

using namespace mlcomply;
using namespace mlcomply::bindings;

struct mlcomply_probe {
  DeferredProbe probe;
};

namespace {

Status LogNow(const char* key, std::optional<Kind> kind, DynamicRecord record, const char* file,
              int64_t line) {
  return LogDynamic(TagOfKey(&Required(key, "the key"), kind, Delivery::kImmediate), std::move(record),
                    LastingSite(TextOr(file), line));
}

template <class T>
int LogValue(const char* key, const T& value, const char* metadata_json, const char* file, int64_t line) {
  return Logged([&] {
    return LogNow(key, std::nullopt, {value, ParseObjectArgument(metadata_json, "the metadata")}, file, line);
  });
}

int LogStep(const mlcomply_site* site, Scalar value, int64_t step) {
  return Logged([&] {
    return internal::LogScalar(*Required(site, "the site").tag, value, step < 0 ? internal::kNoStep : step,
                               site->place);
  });
}

}  // namespace

int mlcomply_log_record(const mlcomply_record* record) {
  return Logged([&] {
    const mlcomply_record given = Sized(record, "the record");
    if (given.kind < MLCOMPLY_BY_KEY || given.kind > MLCOMPLY_END)
      throw Error("the record's kind is none of the four");
    DynamicRecord parts{ParseArgument(given.value_json, "the value"),
                        ParseObjectArgument(given.metadata_json, "the metadata"), TextOr(given.name_space)};
    if (given.time_ms != nullptr)
      parts.time_ms =
          static_cast<double>(std::clamp<int64_t>(*given.time_ms, -(int64_t{1} << 62), int64_t{1} << 62));
    std::optional<Kind> kind;
    if (given.kind != MLCOMPLY_BY_KEY) kind = static_cast<Kind>(given.kind - MLCOMPLY_POINT);
    return LogNow(given.key, kind, std::move(parts), given.file, given.line);
  });
}

int mlcomply_log(const char* key, const char* metadata_json, const char* file, int64_t line) {
  return LogValue(key, nullptr, metadata_json, file, line);
}

int mlcomply_log_bool(const char* key, int32_t value, const char* metadata_json, const char* file,
                      int64_t line) {
  return LogValue(key, value != 0, metadata_json, file, line);
}

int mlcomply_log_integer(const char* key, int64_t value, const char* metadata_json, const char* file,
                         int64_t line) {
  return LogValue(key, value, metadata_json, file, line);
}

int mlcomply_log_number(const char* key, double value, const char* metadata_json, const char* file,
                        int64_t line) {
  return LogValue(key, value, metadata_json, file, line);
}

int mlcomply_log_text(const char* key, const char* value, const char* metadata_json, const char* file,
                      int64_t line) {
  return value == nullptr ? mlcomply_log(key, metadata_json, file, line)
                          : LogValue(key, value, metadata_json, file, line);
}

int mlcomply_site_of(const mlcomply_site** site, const char* key, const char* file, int64_t line) {
  return Guarded([&] {
    Required(site, "site") = nullptr;
    const mlcomply_site made{&TagOfKey(&Required(key, "the key"), std::nullopt, Delivery::kPerStep),
                             LastingSite(TextOr(file), line)};
    // Kept, so that a caller who asks in every step does not grow.
    static std::mutex mutex;
    static auto& sites = *new std::map<std::tuple<const void*, const void*, int64_t>, mlcomply_site>;
    const std::scoped_lock lock(mutex);
    *site = &sites.try_emplace({made.tag, made.place.file, line}, made).first->second;
    return Status();
  });
}

int mlcomply_log_step(const mlcomply_site* site, double value, int64_t step) {
  return LogStep(site, Scalar(value), step);
}

int mlcomply_log_step_integer(const mlcomply_site* site, int64_t value, int64_t step) {
  return LogStep(site, Scalar(value), step);
}

int mlcomply_probe_open(const mlcomply_site* site, const void* source, int32_t family, int32_t bits,
                        int64_t every_n, mlcomply_probe** probe) {
  return Guarded([&] {
    Required(probe, "probe") = nullptr;
    const auto open = [&](const auto* typed) {
      *probe = new mlcomply_probe{
          DeferredProbe::OfKey(*Required(site, "the site").tag, typed, every_n, site->place)};
    };
    if ((bits != 32 && bits != 64) || (family != MLCOMPLY_SIGNED && family != MLCOMPLY_REAL))
      throw Error("a probe reads an int32_t, int64_t, float or double");
    if (family == MLCOMPLY_REAL) {
      bits == 32 ? open(static_cast<const float*>(source)) : open(static_cast<const double*>(source));
    } else {
      bits == 32 ? open(static_cast<const int32_t*>(source)) : open(static_cast<const int64_t*>(source));
    }
    return Status();
  });
}

void mlcomply_probe_fire(mlcomply_probe* probe, int64_t step) {
  if (probe != nullptr) probe->probe.Fire(step);
}

void mlcomply_probe_close(mlcomply_probe* probe) { delete probe; }
