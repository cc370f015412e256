// What the functions of mlcomply.h share.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

#include "bindings/c/mlcomply.h"
#include "logger/dynamic.h"
#include "probes/tensor/tensor_view.h"

struct mlcomply_site {
  const mlcomply::TagInfo* tag;
  mlcomply::CallSite place;
};

namespace mlcomply::bindings {

// Keeps the message for mlcomply_last_error, and returns the kind's code.
int Fail(std::string_view message, ErrorKind kind) noexcept;

// Runs work that returns a Status, and lets no exception into C.
template <class Work>
int Guarded(const Work& work) noexcept {
  try {
    const Status status = work();
    return status.ok() ? MLCOMPLY_OK : Fail(status.message(), status.kind());
  } catch (const std::exception& error) {
    return Fail(error.what(), ErrorKindOf(error));
  }
}

// Guarded for a log call: a record that is refused also fails the guard, since the log then lacks it.
template <class Work>
int Logged(const Work& work) noexcept {
  if (!LoggingEnabled()) return MLCOMPLY_OK;
  return Guarded([&] {
    try {
      return work();
    } catch (const std::exception& error) {
      return FailLog(std::string("a record was not logged: ") + error.what());
    }
  });
}

template <class T>
T& Required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(std::string(name) + " is NULL");
  return *pointer;
}

inline std::string TextOr(const char* text, const char* otherwise = "") {
  return text != nullptr ? text : otherwise;
}

// A struct from a program that was compiled against any release. The members that it lacks are zero.
template <class T>
T Sized(const T* given, const char* name) {
  const size_t size = Required(given, name).size;
  if (size < 2 * sizeof(size_t) || size > 4096)
    throw Error(std::string("set the size of ") + name + " to its sizeof");
  const std::string_view later(reinterpret_cast<const char*>(given) + std::min(size, sizeof(T)),
                               size - std::min(size, sizeof(T)));
  if (later.find_first_not_of('\0') != std::string_view::npos)
    throw Error(std::string(name) + " has members of a later release; use that libmlcomply");
  T known{};
  std::memcpy(&known, given, std::min(size, sizeof(T)));
  return known;
}

// Runs `work` while that GPU is the thread's current one, and then restores the caller's. Throws an Error if
// CUDA cannot use the GPU, and in a library without CUDA.
Status WithDevice(int32_t device, const std::function<Status()>& work);

// For a tensor on the current GPU.
TensorView OnCurrentDevice(const TensorView& tensor, void* stream);

// Throws an Error unless this library's kernels run on the current GPU.
void RequireKernels();

// They throw an Error that names the argument. JSON that is too long or too deep to hold stays text, which
// an object has as its member "text".
Value ParseArgument(const char* json, const char* name);
Value::Object ParseObjectArgument(const char* json, const char* name);

}  // namespace mlcomply::bindings
