#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace mlcomply {

// Returns a system call's result, or throws an Error that says what could not be done.
int OrThrow(int result, const std::string& action);

// An open file, pipe end or file in memory. Programs inherit it only where it is given to them.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes over what a system call has returned. Like the three functions below, it throws an Error.
  Descriptor(int number, const std::string& action);

  static Descriptor Open(const std::string& path);
  static Descriptor InMemory(std::string_view content = "");
  static std::pair<Descriptor, Descriptor> Pipe();  // The first is the end to read.

  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { Close(); }

  // It is -1 once it is closed.
  int number() const { return number_; }
  void Close();

  // Returns all of a file, wherever a program has left its position.
  std::string Content() const;

 private:
  int number_ = -1;
};

}  // namespace mlcomply
