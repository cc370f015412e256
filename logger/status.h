#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace mlcomply {

// Thrown where work cannot begin: an unknown model, a file that cannot be opened.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The outcome of work that must not throw. Success costs no allocation.
class Status {
 public:
  Status() = default;
  Status(Status&&) = default;
  Status& operator=(Status&&) = default;
  Status(const Status& other) : message_(other.ok() ? nullptr : Failure(*other.message_).message_) {}
  Status& operator=(const Status& other) { return *this = Status(other); }
  ~Status() = default;

  static Status Failure(std::string message) {
    Status status;
    status.message_ = Message(new std::string(std::move(message)));
    return status;
  }

  bool ok() const { return message_ == nullptr; }
  // The cause and the cure; empty on success.
  std::string message() const { return ok() ? std::string() : *message_; }

  // Keeps the first failure.
  void Update(Status later) {
    if (ok()) *this = std::move(later);
  }

  void ThrowIfFailed() const {
    if (!ok()) throw Error(*message_);
  }

 private:
  // Not inlined, so that each log call's site stays small.
  struct Delete {
    [[gnu::cold, gnu::noinline]] void operator()(const std::string* message) const { delete message; }
  };
  using Message = std::unique_ptr<const std::string, Delete>;

  Message message_;
};

}  // namespace mlcomply
