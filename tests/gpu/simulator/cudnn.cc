// cuDNN's backend API, with engines that a tuner must tell apart.
#include <cudnn.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "tests/gpu/simulator/cudnn_operations.h"
#include "tests/gpu/simulator/simulator.h"

struct cudnnContext {
  cudaStream_t stream;
};

using namespace mlcomply::testing::simulator;

namespace {

enum class Refusal : uint8_t { kNone, kAtPlanning, kAtExecution };

struct Engine {
  int microseconds;
  std::optional<cudnnBackendNumericalNote_t> note{};
  int64_t workspace = 0;
  Refusal refusal = Refusal::kNone;
};

// By number, which is also the heuristics' order. Those that round more, or cannot run, are the fastest.
constexpr std::array<Engine, 9> kEngines = {{
    {.microseconds = 2, .note = CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION},
    {.microseconds = 1, .refusal = Refusal::kAtPlanning},
    {.microseconds = 1, .refusal = Refusal::kAtExecution},
    {.microseconds = 1, .workspace = int64_t{1} << 40},
    {.microseconds = 90},
    {.microseconds = 10, .note = CUDNN_NUMERICAL_NOTE_TENSOR_CORE, .workspace = 1000},
    {.microseconds = 30, .workspace = 1000},
    {.microseconds = 5, .note = CUDNN_NUMERICAL_NOTE_WINOGRAD},
    {.microseconds = 40, .note = CUDNN_NUMERICAL_NOTE_FFT},
}};

Descriptor& From(cudnnBackendDescriptor_t descriptor) { return *static_cast<Descriptor*>(descriptor); }

bool IsFused(const Descriptor& graph) { return graph.children.at(CUDNN_ATTR_OPERATIONGRAPH_OPS).size() > 1; }

const Descriptor& EngineOf(const Descriptor& plan) {
  return plan.Child(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG).Child(CUDNN_ATTR_ENGINECFG_ENGINE);
}

const Engine& TraitsOf(const Descriptor& engine) {
  return kEngines.at(engine.Get<int64_t>(CUDNN_ATTR_ENGINE_GLOBAL_INDEX));
}

void OfferEngines(Descriptor& heuristics) {
  const Descriptor graph = heuristics.Child(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH);
  if (!IsSupported(graph) || (IsFused(graph) && fused_engines() == FusedEngines::kNone)) return;
  for (int64_t number = 0; number < std::ssize(kEngines); ++number) {
    const Engine& traits = kEngines[number];
    if (traits.note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION && HasFloatTensors(graph)) continue;
    if (traits.note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE && library_faults().lacks_tensor_cores) continue;
    Descriptor engine{CUDNN_BACKEND_ENGINE_DESCRIPTOR};
    engine.Set<int64_t>(CUDNN_ATTR_ENGINE_GLOBAL_INDEX, {number});
    engine.AddChild(CUDNN_ATTR_ENGINE_OPERATION_GRAPH, graph);
    const bool transforms =
        traits.note == CUDNN_NUMERICAL_NOTE_WINOGRAD || traits.note == CUDNN_NUMERICAL_NOTE_FFT;
    if (traits.note && (transforms || !library_faults().hides_numerical_notes))
      engine.Set(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, std::vector{*traits.note});
    Descriptor config{CUDNN_BACKEND_ENGINECFG_DESCRIPTOR};
    config.AddChild(CUDNN_ATTR_ENGINECFG_ENGINE, engine);
    config.Set<int64_t>(CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE, {traits.workspace});
    config.Set<int32_t>(CUDNN_ATTR_ENGINECFG_SHARED_MEMORY_USED, {0});
    heuristics.AddChild(CUDNN_ATTR_ENGINEHEUR_RESULTS, config);
  }
}

size_t SizeOf(cudnnBackendAttributeType_t type) {
  if (type == CUDNN_TYPE_BOOLEAN || type == CUDNN_TYPE_CHAR) return 1;
  constexpr std::array kWide = {CUDNN_TYPE_HANDLE, CUDNN_TYPE_INT64, CUDNN_TYPE_DOUBLE, CUDNN_TYPE_VOID_PTR};
  return std::ranges::count(kWide, type) > 0 ? 8 : 4;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the declarations are NVIDIA's.

size_t cudnnGetVersion() { return CUDNN_VERSION; }
const char* cudnnGetErrorString(cudnnStatus_t /*status*/) { return "refused by the simulator"; }
void cudnnGetLastErrorString(char* message, size_t /*size*/) { *message = 0; }

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  *handle = new cudnnContext{};
  return {};
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  delete handle;
  return {};
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return {};
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream) {
  *stream = handle->stream;
  return {};
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t type,
                                           cudnnBackendDescriptor_t* descriptor) {
  *descriptor = new Descriptor{type};
  return {};
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor) {
  delete &From(descriptor);
  return {};
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t count,
                                       const void* elements) {
  if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
    From(descriptor).children[name].clear();
    for (int64_t i = 0; i < count; ++i)
      From(descriptor).AddChild(name, From(static_cast<const cudnnBackendDescriptor_t*>(elements)[i]));
  } else {
    const auto* bytes = static_cast<const char*>(elements);
    From(descriptor).values[name].assign(bytes, bytes + count * SizeOf(type));
  }
  return {};
}

// An attribute that was never set has no elements. Descriptors are copied into the caller's.
cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t room, int64_t* count,
                                       void* elements) {
  Descriptor& of = From(descriptor);
  const bool nested = type == CUDNN_TYPE_BACKEND_DESCRIPTOR;
  const auto held =
      static_cast<int64_t>(nested ? of.children[name].size() : of.values[name].size() / SizeOf(type));
  const int64_t given = elements == nullptr ? 0 : std::min(room, held);
  if (count != nullptr) *count = elements == nullptr ? held : given;
  if (!nested) std::copy_n(of.values[name].begin(), given * SizeOf(type), static_cast<char*>(elements));
  for (int64_t i = 0; nested && i < given; ++i)
    From(static_cast<cudnnBackendDescriptor_t*>(elements)[i]) = *of.children[name][i];
  return {};
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor) {
  Descriptor& finalized = From(descriptor);
  if (finalized.type == CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR) OfferEngines(finalized);
  if (finalized.type == CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR) {
    constexpr std::string_view kJson = R"({"deviceName": "Simulator"})";
    finalized.Set<char>(CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, {kJson.begin(), kJson.end()});
  }
  if (finalized.type != CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR) return {};
  const Engine& traits = TraitsOf(EngineOf(finalized));
  finalized.Set<int64_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, {traits.workspace});
  return traits.refusal == Refusal::kAtPlanning ? CUDNN_STATUS_NOT_SUPPORTED : CUDNN_STATUS_SUCCESS;
}

// Like the real one, it needs operands aligned to 16 bytes, and leaves rubbish in the workspace.
cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
                                  cudnnBackendDescriptor_t variant_pack) {
  const Descriptor& engine = EngineOf(From(plan));
  const Engine& traits = TraitsOf(engine);
  if (traits.refusal == Refusal::kAtExecution) return CUDNN_STATUS_NOT_SUPPORTED;
  const Descriptor& pack = From(variant_pack);
  const auto ids = pack.List<int64_t>(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
  const auto pointers = pack.List<void*>(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS);
  std::map<int64_t, void*> addresses;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (pointers.at(i) == nullptr || reinterpret_cast<uintptr_t>(pointers[i]) % 16 != 0)
      return CUDNN_STATUS_BAD_PARAM;
    addresses[ids[i]] = pointers[i];
  }
  const Descriptor& graph = engine.Child(CUDNN_ATTR_ENGINE_OPERATION_GRAPH);
  const Arithmetic arithmetic{traits.note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE,
                              traits.note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION,
                              library_faults().drops_a_product};
  const bool slow = IsFused(graph) && fused_engines() == FusedEngines::kSlow;
  ++counts().engine_runs;
  const auto work = [=, workspace = pack.Get<void*>(CUDNN_ATTR_VARIANT_PACK_WORKSPACE)] {
    RunOperations(graph, addresses, arithmetic);
    if (traits.workspace > 0) std::memset(workspace, 0xFF, traits.workspace);
  };
  return Enqueue(handle->stream, work, traits.microseconds * (slow ? 2 : 1)) == cudaSuccess
             ? CUDNN_STATUS_SUCCESS
             : CUDNN_STATUS_BAD_PARAM;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
