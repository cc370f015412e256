#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "logger/sinks/sink.h"

namespace mlcomply {

enum class IfExists : uint8_t { kFail, kAppend, kOverwrite };

std::shared_ptr<Sink> StandardOutputSink();

// Throws an Error if the file cannot be opened. Devices and pipes, which hold nothing that could be
// lost, are opened whatever `if_exists` says.
std::shared_ptr<Sink> FileSink(const std::string& path, IfExists if_exists = IfExists::kFail);

}  // namespace mlcomply
