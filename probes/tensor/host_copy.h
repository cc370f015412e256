#pragma once

#include <cstddef>
#include <cstring>
#include <memory>

#include "logger/deferred/shared_word.h"
#include "probes/tensor/tensor.h"

namespace mlcomply::internal {

// The way from one GPU to the host. It is never destroyed, and its functions throw an Error on failure.
class DeviceLink {
 public:
  DeviceLink() = default;
  DeviceLink(const DeviceLink&) = delete;
  DeviceLink& operator=(const DeviceLink&) = delete;
  virtual ~DeviceLink() = default;

  // Returns pinned memory. Releasing it makes no CUDA call, and so is safe on any thread and during a
  // capture.
  virtual std::shared_ptr<void> Borrow(size_t bytes) = 0;
  virtual void QueueCopy(void* to, const void* from, size_t bytes, void* stream) = 0;
  // Sets a borrowed word to something other than zero.
  virtual void QueueSignal(uint64_t* word, void* stream) = 0;
  virtual bool IsCapturing(void* stream) = 0;
  // Waits for all streams, since a graph may be replayed on any.
  virtual void Wait() = 0;
};

// Room on the host for the memory that a view reaches, with its strides kept.
class HostCopy {
 public:
  explicit HostCopy(const TensorView& like)
      : extent_(ExtentOf(like)),
        link_(like.on_gpu ? like.link : nullptr),
        memory_(link_ != nullptr ? link_->Borrow(kHeader + extent_.size)
                                 : std::shared_ptr<void>(operator new(kHeader + extent_.size),
                                                         [](void* block) { operator delete(block); })),
        view_{values() - extent_.first, like.type, like.shape, StridesOf(like)} {
    *arrived_word() = link_ == nullptr ? 1 : 0;
  }

  bool Fits(const TensorView& tensor) const {
    return tensor.type == view_.type && tensor.shape == view_.shape && StridesOf(tensor) == view_.strides &&
           (tensor.on_gpu ? tensor.link : nullptr) == link_;
  }

  // From a GPU the copy is only queued.
  void Fill(const TensorView& tensor) {
    if (extent_.size == 0) return;
    const std::byte* from = static_cast<const std::byte*>(tensor.data) + extent_.first;
    if (link_ != nullptr) return link_->QueueCopy(values(), from, extent_.size, tensor.stream);
    std::memcpy(values(), from, extent_.size);
  }

  // Call it after Fill, so that a thread that must make no CUDA call can watch arrived().
  void AnnounceArrival(void* stream) {
    if (link_ != nullptr) link_->QueueSignal(arrived_word(), stream);
  }
  bool arrived() const { return LoadAcquire(*arrived_word()) != 0; }

  const TensorView& view() const { return view_; }
  DeviceLink* link() const { return link_; }
  size_t bytes() const { return extent_.size; }

 private:
  static constexpr size_t kHeader = 64;

  uint64_t* arrived_word() const { return static_cast<uint64_t*>(memory_.get()); }
  std::byte* values() const { return static_cast<std::byte*>(memory_.get()) + kHeader; }

  Extent extent_;
  DeviceLink* link_;
  std::shared_ptr<void> memory_;
  TensorView view_;
};

}  // namespace mlcomply::internal
