// What `mlcomply diff` and `mlcomply-run diverge` share.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <string>

#include "base/status.h"
#include "probes/diff/diff.h"
#include "probes/diff/text_formats.h"

namespace mlcomply::compliance {

struct DiffFlags {
  void AddTo(CLI::App& command) {
    command.add_option("--threshold", options_.threshold, "The absolute tolerance")->capture_default_str();
    command.add_option("--rtol", options_.rtol, "Added to it, times the second value's size")
        ->capture_default_str();
    command
        .add_option("--only_first", options_.only_first,
                    "With 0, name every tensor that differs; 1 by default")
        ->type_name("0|1");
    command.add_option("--tensor_names", tensor_names_, "Compare only these");
    command.add_option("--separator", separator_, "Between the tensors' names")->capture_default_str();
    command.add_option("--topo_file", options_.topo_file, "Operators and order, for a dump that lacks them")
        ->type_name("FILE");
    command.add_option("--step", options_.step, "Only this step of a dump that has steps");
    command.add_option("--output_file", output_file, "Write the result to this file too")
        ->type_name("FILE")
        ->capture_default_str();
    command.add_option("--format", format_, "With json, one object")
        ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case))
        ->capture_default_str();
  }

  DiffOptions Options() const {
    DiffOptions all = options_;
    all.tensor_names = SplitAt(tensor_names_, separator_);
    return all;
  }

  std::string Render(const DiffReport& report) const {
    return format_ == "json" ? RenderJson(report) : RenderText(report);
  }

  std::string output_file;

 private:
  DiffOptions options_;
  std::string tensor_names_;
  std::string separator_ = ",";
  std::string format_ = "text";
};

// Throws an Error if the file to be written is one that is read, or is part of a dump.
inline void RefuseToOverwrite(const std::string& output, std::initializer_list<std::string> inputs) {
  std::error_code ignored;
  const bool of_a_dump = (output.ends_with(".npy") || output.ends_with("index.jsonl")) &&
                         std::filesystem::exists(output, ignored);
  for (const std::string& input : inputs) {
    if (of_a_dump || std::filesystem::equivalent(output, input, ignored))
      throw Error(output + " is an input or part of a dump, and would be overwritten; name another file");
  }
}

}  // namespace mlcomply::compliance
