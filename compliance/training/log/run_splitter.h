#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compliance/reader/line_scanner.h"
#include "compliance/training/log/relaunch_detector.h"

namespace mlcomply::compliance {

// Tells the runs of a job's output apart. A new run is certain only some records after it begins, so those
// are held until it is known whose they are.
class RunSplitter {
 public:
  // `on_new_run` is called before the first line of each run but the first. Each line is passed on once, in
  // order.
  RunSplitter(std::function<void(const MarkedLine& first)> on_new_run,
              std::function<void(const MarkedLine&)> on_line)
      : on_new_run_(std::move(on_new_run)), on_line_(std::move(on_line)) {}

  void Accept(const MarkedLine& line);
  // This is for a caller who has read the record. `event` is null if it cannot be read.
  void Accept(const MarkedLine& line, const Event* event, LineFormat format);

  // Gives the lines that are held to the run in progress.
  void Finish();

  // Whether the latest records look like a relaunch, which the next will probably confirm.
  bool suspects_relaunch() const { return detector_.suspects(); }

 private:
  struct HeldLine {
    std::string text;
    MarkedLine line;
    Event event;  // It has only the key and the time.
  };

  const std::function<void(const MarkedLine&)> on_new_run_;
  const std::function<void(const MarkedLine&)> on_line_;
  RelaunchDetector detector_;
  std::optional<LineFormat> format_;
  Event event_;
  std::vector<HeldLine> held_;
  size_t held_bytes_ = 0;
};

}  // namespace mlcomply::compliance
