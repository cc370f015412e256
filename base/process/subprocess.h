// Runs system programs, without a shell. It changes none of the process's signal handling, so a library may
// use it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/process/descriptor.h"

namespace mlcomply {

struct Command {
  std::vector<std::string> words;
  // NAME=VALUE sets a variable of the environment, and a bare NAME removes one.
  std::vector<std::string> variables{};
};

class Subprocess {
 public:
  // The program is looked up in the PATH. It gets `extra` as descriptor 3. Throws an Error if it cannot
  // start.
  Subprocess(Command command, const Descriptor& input, const Descriptor& output,
             const Descriptor* extra = nullptr);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  // Kills it if it still runs.
  ~Subprocess();

  bool Running();

  // Throws an Error, with what it wrote to standard error, unless it ends with status 0.
  void Wait();

 private:
  void Reap(int flags);

  std::string program_;
  Descriptor errors_ = Descriptor::InMemory();
  pid_t id_ = 0;
  std::optional<int> status_;
};

// Runs a program to its end, and returns its standard output. Throws an Error as Subprocess does.
std::string OutputOf(const Command& command);

}  // namespace mlcomply
