#include <dlpack/dlpack.h>

#include <memory>
#include <optional>

#include "bindings/c/flags.h"
#include "probes/dump/operator_dump.h"
#include "probes/summary/summary_writer.h"

using namespace mlcomply;
using namespace mlcomply::bindings;

struct mlcomply_summaries {
  SummaryWriter writer;
};

struct mlcomply_dump {
  OperatorDump writer;
};

namespace {

using Views = std::span<const TensorView>;

// Calls `use` with the views of the DLTensors, while the GPU that holds any of them is current.
template <class Use>
Status WithViews(std::span<const void* const> tensors, void* stream, const Use& use) {
  std::vector<TensorView> views;
  std::optional<int32_t> gpu;
  for (const void* tensor : tensors) {
    const DLTensor& given = Required(static_cast<const DLTensor*>(tensor), "the tensor");
    if (!views.emplace_back(FromDlpack(given)).on_gpu) continue;
    if (gpu && gpu != given.device.device_id)
      throw Error("the tensors of one call are on several GPUs, but share a stream; record each alone");
    gpu = given.device.device_id;
  }
  if (!gpu) return use(views);
  return WithDevice(*gpu, [&] {
    for (TensorView& view : views) {
      if (view.on_gpu) view = OnCurrentDevice(view, stream);
    }
    return use(views);
  });
}

template <class Handle>
auto& WriterOf(Handle* handle) {
  return Required(handle, "the handle").writer;
}

template <class Handle>
int Close(Handle* handle) {
  const std::unique_ptr<Handle> owned(handle);
  return Guarded([&] { return owned ? owned->writer.Close() : Status(); });
}

}  // namespace

int mlcomply_summaries_open(const char* folder, mlcomply_summaries** summaries) {
  return Guarded([&] {
    Required(summaries, "the handle's place") = nullptr;
    *summaries = new mlcomply_summaries{SummaryWriter(&Required(folder, "the folder"))};
    return Status();
  });
}

int mlcomply_summaries_number(mlcomply_summaries* summaries, const char* tag, double value, int64_t step) {
  return Guarded([&] { return WriterOf(summaries).AddScalar(TextOr(tag), value, step); });
}

int mlcomply_summaries_scalar(mlcomply_summaries* summaries, const char* tag, const void* tensor,
                              void* stream, int64_t step) {
  return Guarded([&] {
    return WithViews({&tensor, 1}, stream,
                     [&](Views views) { return WriterOf(summaries).AddScalar(TextOr(tag), views[0], step); });
  });
}

int mlcomply_summaries_histogram(mlcomply_summaries* summaries, const char* tag, const void* tensor,
                                 void* stream, int64_t step) {
  return Guarded([&] {
    return WithViews({&tensor, 1}, stream, [&](Views views) {
      return WriterOf(summaries).AddHistogram(TextOr(tag), views[0], step);
    });
  });
}

int mlcomply_summaries_text(mlcomply_summaries* summaries, const char* tag, const char* text, int64_t step) {
  return Guarded([&] { return WriterOf(summaries).AddText(TextOr(tag), TextOr(text), step); });
}

int mlcomply_summaries_flush(mlcomply_summaries* summaries) {
  return Guarded([&] { return WriterOf(summaries).Flush(); });
}

int mlcomply_summaries_close(mlcomply_summaries* summaries) { return Close(summaries); }

int mlcomply_dump_open(const char* folder, const char* options_json, mlcomply_dump** dump) {
  return Guarded([&] {
    Required(dump, "the handle's place") = nullptr;
    Flags flags(options_json);
    DumpOptions options{.folder = &Required(folder, "the folder"),
                        .text = flags.Take<bool>("text", true),
                        .binary = flags.Take<bool>("binary", true),
                        .inputs = flags.Take<bool>("inputs"),
                        .steps = flags.Take<std::string>("steps"),
                        .operators = flags.TakeTexts("operators"),
                        .first_values = flags.Take<int64_t>("first_values", DumpOptions().first_values),
                        .lazy = flags.Take<bool>("lazy")};
    flags.Finish();
    *dump = new mlcomply_dump{OperatorDump(std::move(options))};
    return Status();
  });
}

int32_t mlcomply_dump_set_step(mlcomply_dump* dump, int64_t step) {
  if (dump == nullptr) return 0;
  dump->writer.SetStep(step);
  return dump->writer.Wants(step) ? 1 : 0;
}

int mlcomply_dump_record(mlcomply_dump* dump, const char* origin_json, const void* const* tensors,
                         size_t count, void* stream) {
  return Guarded([&] {
    Flags fields(origin_json);
    const TensorOrigin origin{fields.Take<std::string>("name"), fields.Take<std::string>("op"),
                              fields.Take<std::string>("type"), fields.TakeTexts("inputs")};
    fields.Finish();
    if (tensors == nullptr || count == 0) throw Error("there is no tensor to dump");
    return WithViews({tensors, count}, stream,
                     [&](Views views) { return WriterOf(dump).Record(origin, views[0], views.subspan(1)); });
  });
}

int mlcomply_dump_flush(mlcomply_dump* dump) {
  return Guarded([&] { return WriterOf(dump).Flush(); });
}

int mlcomply_dump_close(mlcomply_dump* dump) { return Close(dump); }
