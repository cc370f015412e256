// Reads batches ahead of the step, on a pool of threads.
#pragma once

#include <array>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "runners/executor/arithmetic/step.h"

namespace mlcomply::runners {

// Where one example goes.
struct Sample {
  uint8_t* pixels;
  int32_t* label;
  Objects* objects;
};

// Examples that are too many for memory.
class ImageSource {
 public:
  ImageSource() = default;
  ImageSource(const ImageSource&) = delete;
  ImageSource& operator=(const ImageSource&) = delete;
  virtual ~ImageSource() = default;

  // It is safe from any thread. A seed decides all augmentation; without one the image is as for evaluation.
  virtual void Read(int64_t example, std::optional<uint64_t> seed, Sample into) const = 0;
};

// A batch as one block of memory, so that it reaches a device in one copy.
class BatchLayout {
 public:
  BatchLayout(const Examples& examples, int64_t batch_size) : examples_(examples), batch_size_(batch_size) {}

  const ImageSource& source() const { return *examples_.source; }
  int64_t batch_size() const { return batch_size_; }
  size_t bytes() const;
  Sample Slot(std::byte* block, int64_t i) const;
  Examples At(std::byte* block) const;

 private:
  int64_t image_bytes() const { return examples_.height * examples_.width * examples_.channels; }

  Examples examples_;
  int64_t batch_size_;
};

class Loader {
 public:
  static constexpr int64_t kBatches = 4;
  static constexpr int64_t kHeld = 2;  // That many of the latest batches stay valid.

  struct Request {
    int64_t example;
    std::optional<uint64_t> seed;
  };
  // It says what goes in slot i of the n-th batch, if anything.
  using Order = std::function<std::optional<Request>(int64_t n, int64_t i)>;

  static Order ForTraining(const Examples& examples, BatchOrder order, int64_t first_step);
  static Order ForEvaluation(int64_t begin, int64_t end, int64_t batch_size);

  // `memory` has room for kBatches.
  Loader(BatchLayout layout, std::byte* memory, int threads, Order order);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  ~Loader();

  // Waits for the next batch. Throws what the source has thrown for it.
  std::span<const std::byte> Next();

 private:
  struct Filling {
    int64_t done = 0;
    std::exception_ptr failure;
  };

  std::byte* Block(int64_t n) const { return memory_ + n % kBatches * layout_.bytes(); }
  void Work(const std::stop_token& stop);

  const BatchLayout layout_;
  std::byte* const memory_;
  const Order order_;
  std::mutex mutex_;
  std::condition_variable_any has_room_;
  std::condition_variable is_full_;
  std::array<Filling, kBatches> fillings_;
  int64_t started_slots_ = 0;
  int64_t given_batches_ = 0;
  int64_t writable_batches_ = kBatches;
  std::vector<std::jthread> threads_;
};

}  // namespace mlcomply::runners
