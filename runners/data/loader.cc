#include "runners/data/loader.h"

#include <utility>

namespace mlcomply::runners {

size_t BatchLayout::bytes() const {
  constexpr size_t kAlignment = 256;
  const size_t used = batch_size_ * (sizeof(Objects) + sizeof(int32_t) + image_bytes());
  return (used + kAlignment - 1) / kAlignment * kAlignment;
}

Sample BatchLayout::Slot(std::byte* block, int64_t i) const {
  auto* objects = reinterpret_cast<Objects*>(block);
  auto* labels = reinterpret_cast<int32_t*>(objects + batch_size_);
  return {reinterpret_cast<uint8_t*>(labels + batch_size_) + i * image_bytes(), labels + i, objects + i};
}

Examples BatchLayout::At(std::byte* block) const {
  const Sample first = Slot(block, 0);
  Examples batch = examples_;
  batch.count = batch_size_;
  batch.pixels = first.pixels;
  batch.labels = first.label;
  batch.objects = first.objects;
  batch.source = nullptr;
  return batch;
}

Loader::Order Loader::ForTraining(const Examples& examples, BatchOrder order, int64_t first_step) {
  return [=](int64_t n, int64_t i) {
    const int64_t position = order.PositionOf(first_step + n, i);
    return Request{PickForTraining(examples, order.seed, false, position).example,
                   Draw(SeedFor(order.seed, Purpose::kAugmentation), position)};
  };
}

Loader::Order Loader::ForEvaluation(int64_t begin, int64_t end, int64_t batch_size) {
  return [=](int64_t n, int64_t i) {
    const int64_t example = begin + n * batch_size + i;
    return example < end ? std::optional(Request{example, std::nullopt}) : std::nullopt;
  };
}

Loader::Loader(BatchLayout layout, std::byte* memory, int threads, Order order)
    : layout_(layout), memory_(memory), order_(std::move(order)) {
  for (int i = 0; i < threads; ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
}

Loader::~Loader() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

std::span<const std::byte> Loader::Next() {
  std::unique_lock lock(mutex_);
  const int64_t n = given_batches_++;
  writable_batches_ = std::max(kBatches, given_batches_ - kHeld + kBatches);
  has_room_.notify_all();
  Filling& filling = fillings_[n % kBatches];
  is_full_.wait(lock, [&] { return filling.done == layout_.batch_size(); });
  if (const std::exception_ptr failure = std::exchange(filling, {}).failure) std::rethrow_exception(failure);
  return {Block(n), layout_.bytes()};
}

void Loader::Work(const std::stop_token& stop) {
  const int64_t batch_size = layout_.batch_size();
  std::unique_lock lock(mutex_);
  while (has_room_.wait(lock, stop, [&] { return started_slots_ < writable_batches_ * batch_size; }) &&
         !stop.stop_requested()) {
    const int64_t n = started_slots_ / batch_size;
    const int64_t i = started_slots_++ % batch_size;
    lock.unlock();
    std::exception_ptr failure;
    try {
      if (const std::optional<Request> request = order_(n, i))
        layout_.source().Read(request->example, request->seed, layout_.Slot(Block(n), i));
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    Filling& filling = fillings_[n % kBatches];
    if (failure) filling.failure = failure;
    if (++filling.done == batch_size) is_full_.notify_one();
  }
}

}  // namespace mlcomply::runners
