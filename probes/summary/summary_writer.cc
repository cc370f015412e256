#include "probes/summary/summary_writer.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "base/files/output_file.h"
#include "base/text/utf8.h"
#include "logger/process.h"
#include "probes/summary/event_encoding.h"
#include "probes/tensor/host_copy.h"

namespace mlcomply {

using namespace internal;

namespace {

constexpr size_t kMostPendingBytes = size_t{1} << 30;

double Now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string NewEventFile(const std::string& folder) {
  static std::atomic<int> files{0};
  MakeFolder(folder);
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return folder + "/events.out.tfevents." + std::to_string(std::time(nullptr)) + "." + host.data() + "." +
         std::to_string(getpid()) + "." + std::to_string(files++);
}

// TensorBoard stops reading a file at a tag that is not UTF-8.
void RequireUtf8(std::string_view text) {
  if (FindInvalidUtf8(text) != std::string_view::npos) throw Error("its tag and its text must be UTF-8");
}

}  // namespace

class SummaryWriter::Open {
 public:
  using Encode = std::string (*)(const SummaryHead&, const Tensor&);

  explicit Open(const std::string& folder) : file_(NewEventFile(folder), OutputFile::Existing::kRefuse) {
    file_.Write(VersionRecord(Now()));
    thread_ = StartThreadWithoutSignals([this] { WriteAll(); });
    const std::scoped_lock lock(RegistryMutex());
    All().insert(this);
  }

  bool forked() const { return getpid() != owner_; }

  Status Add(std::string_view tag, int64_t step, const std::function<TensorView()>& checked, Encode encode) {
    if (forked()) return Forked();
    const Status status = Attempt([&] {
      const TensorView tensor = checked();
      if (tag.empty()) throw Error("its tag is empty");
      RequireUtf8(tag);
      Item item{{Now(), step, std::string(tag)}, HostCopy(tensor), encode};
      if (tensor.on_gpu && tensor.link->IsCapturing(tensor.stream))
        throw Error("its stream is being captured; add the summary after each replay");
      if (pending_bytes_ > kMostPendingBytes) Flush();
      item.copy.Fill(tensor);
      item.copy.AnnounceArrival(tensor.stream);
      std::unique_lock lock(mutex_);
      pending_bytes_ += item.bytes();
      queue_.push_back(std::move(item));
      changed_.notify_all();
      lock.unlock();
      if (writes_through_ && !tensor.on_gpu) Flush();
    });
    const std::scoped_lock lock(mutex_);
    if (status.ok()) return failure_;
    Status refusal = Status::Failure("the summary '" + std::string(tag) + "' is lost: " + status.message());
    first_refusal_.Update(refusal);
    return refusal;
  }

  Status Flush() {
    if (forked()) return Forked();
    std::unique_lock lock(mutex_);
    const size_t all = written_ + queue_.size();
    std::set<DeviceLink*> links;
    for (const Item& item : queue_) {
      if (!item.copy.arrived()) links.insert(item.copy.link());
    }
    lock.unlock();
    Status waited;
    for (DeviceLink* link : links) waited.Update(Attempt([&] { link->Wait(); }));
    lock.lock();
    failure_.Update(waited);
    settled_ = std::max(settled_, all);
    changed_.notify_all();
    changed_.wait(lock, [&] { return written_ >= all; });
    return failure_;
  }

  Status Close() {
    {
      const std::scoped_lock lock(RegistryMutex());
      All().erase(this);
    }
    Flush();
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
    failure_.Update(Attempt([&] {
      file_.RequireNotDeleted();
      file_.Close();
    }));
    failure_.Update(first_refusal_);
    return failure_;
  }

 private:
  struct Item {
    SummaryHead head;
    HostCopy copy;
    Encode encode;

    size_t bytes() const { return copy.bytes() + 4096; }
  };

  // Returns the open writers, which the RegistryMutex guards. exit() does not unwind the stack, so it closes
  // none.
  static std::set<Open*>& All() {
    static auto* const all = [] {
      std::atexit([] {
        const std::scoped_lock lock(RegistryMutex());
        for (Open* open : All()) open->Flush();
      });
      return new std::set<Open*>;
    }();
    return *all;
  }

  static Status Forked() { return Status::Failure("a forked child needs a summary writer of its own"); }

  // It makes no CUDA call, which could break another thread's capture.
  void WriteAll() {
    std::unique_lock lock(mutex_);
    for (bool writable = true;;) {
      changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
      if (queue_.empty()) return;
      const Item& item = queue_.front();
      const bool arrived = item.copy.arrived();
      if (!arrived && written_ >= settled_) {
        changed_.wait_for(lock, std::chrono::milliseconds(5));
        continue;
      }
      lock.unlock();
      const Status status = Attempt([&] {
        if (!arrived) throw Error("the summary '" + item.head.tag + "' has not come from the GPU");
        const std::string record = item.encode(item.head, Fetch(item.copy.view()));
        // What follows a torn record could not be read.
        if (!std::exchange(writable, false)) return;
        file_.Write(record);
        writable = true;
      });
      lock.lock();
      failure_.Update(status);
      pending_bytes_ -= item.bytes();
      queue_.pop_front();
      ++written_;
      changed_.notify_all();
    }
  }

  const pid_t owner_ = getpid();
  const bool writes_through_ = IsForkedChild();
  OutputFile file_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> queue_;
  std::atomic<size_t> pending_bytes_{0};
  size_t written_ = 0;
  size_t settled_ = 0;  // The GPU has had its chance to deliver this many items.
  bool closing_ = false;
  Status failure_;
  Status first_refusal_;
  std::thread thread_;
};

SummaryWriter::SummaryWriter() = default;
SummaryWriter::SummaryWriter(const std::string& folder) : open_(std::make_unique<Open>(folder)) {}
SummaryWriter::SummaryWriter(SummaryWriter&&) noexcept = default;

SummaryWriter& SummaryWriter::operator=(SummaryWriter&& other) noexcept {
  std::swap(open_, other.open_);
  return *this;
}

SummaryWriter::~SummaryWriter() {
  if (const Status status = Close(); !status.ok())
    std::fprintf(stderr, "mlcomply: %s\n", status.message().c_str());
}

Status SummaryWriter::AddScalar(std::string_view tag, double value, int64_t step) {
  return open_ ? AddScalar(tag, TensorOf(&value, {}), step) : Status();
}

Status SummaryWriter::AddScalar(std::string_view tag, const TensorView& one_element, int64_t step) {
  if (!open_) return {};
  const auto checked = [&] {
    if (CountElements(one_element.shape) != 1)
      throw Error("its shape is " + ShowShape(one_element.shape) + "; reduce it to one element");
    return one_element;
  };
  return open_->Add(tag, step, checked, [](const SummaryHead& head, const Tensor& value) {
    return ScalarRecord(head, value.ToFloats()[0]);
  });
}

Status SummaryWriter::AddHistogram(std::string_view tag, const TensorView& values, int64_t step) {
  const auto checked = [&] { return values; };
  return open_ ? open_->Add(tag, step, checked, HistogramRecord) : Status();
}

Status SummaryWriter::AddText(std::string_view tag, std::string_view text, int64_t step) {
  if (!open_) return {};
  const auto checked = [&] {
    RequireUtf8(text);
    return TensorOf(text.data(), {std::ssize(text)});
  };
  return open_->Add(tag, step, checked, [](const SummaryHead& head, const Tensor& letters) {
    return TextRecord(head, {reinterpret_cast<const char*>(letters.bytes.data()), letters.bytes.size()});
  });
}

Status SummaryWriter::Flush() { return open_ ? open_->Flush() : Status(); }

Status SummaryWriter::Close() {
  // A forked child has no writing thread to join, and its lock may be held for ever.
  if (open_ && open_->forked()) std::ignore = open_.release();
  return open_ ? std::exchange(open_, nullptr)->Close() : Status();
}

}  // namespace mlcomply
