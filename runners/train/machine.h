#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace mlcomply::runners {

std::string ProcessorName();

// Returns what the machine says of itself, under the names of an MLPerf system description. `gpu` is the name
// of the one in use, or empty.
std::vector<std::pair<std::string, std::string>> DescribeMachine(const std::string& gpu,
                                                                 const std::string& data_folder,
                                                                 int64_t hosts, int64_t ranks_per_host);

}  // namespace mlcomply::runners
