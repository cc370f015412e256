#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compliance/inference/power/session.h"

namespace mlcomply::compliance::inference {
namespace {

struct Exchange {
  std::string_view command;
  SessionValue message;

  const std::string& reply() const { return message["reply"].Text(); }
};

void CheckMeterIdentity(const std::vector<Exchange>& exchanges, const std::string& file,
                        const RoundRules& rules) {
  const auto identify = std::ranges::find(exchanges, "Identify", &Exchange::command);
  if (identify == exchanges.end()) throw SessionError(file, "PTDaemon was never asked to identify itself");
  const std::string_view reply = identify->reply();
  constexpr std::string_view kLabel = "version=";
  std::string_view version = Contains(reply, kLabel) ? reply.substr(reply.find(kLabel) + kLabel.size()) : "";
  version = Contains(version, "-") ? version.substr(0, version.find('-')) : "";
  if (std::ranges::count(rules.daemon_versions, version) == 0) {
    throw SessionError(file, fmt::format("PTDaemon's version is '{}', and must be {}", version.substr(0, 60),
                                         fmt::join(rules.daemon_versions, " or ")));
  }
  if (const std::string_view meter = reply.substr(0, reply.find(',')); !rules.meters.contains(meter))
    throw SessionError(file,
                       fmt::format("the meter '{}' is not one that MLCommons accepts", meter.substr(0, 60)));
}

void CheckReplies(const std::vector<Exchange>& exchanges, const std::string& file) {
  int stops = 0;
  for (const Exchange& exchange : exchanges) {
    std::string_view wanted;
    if (exchange.command.starts_with("SR,A")) wanted = "Range A changed";
    if (exchange.command.starts_with("SR,V")) wanted = "Range V changed";
    if (exchange.command.starts_with("Go,1000,"))
      wanted = "Starting untimed measurement, maximum 500000 samples at 1000ms with 0 rampup samples";
    if (exchange.command == "Stop") ++stops;
    // The tool stops each of its two measurements, and once more as it ends.
    if (exchange.command.starts_with("Stop"))
      wanted = stops <= 2 ? "Stopping untimed measurement" : "Error: no measurement to stop";
    if (!wanted.empty() && exchange.reply() != wanted) {
      throw SessionError(
          file, fmt::format("PTDaemon's reply to '{}' is '{}', not '{}'", exchange.command.substr(0, 60),
                            exchange.reply().substr(0, 100), wanted));
    }
  }
}

// The third reply gives the ranges that the meter had: whether each was automatic, and its value.
void CheckRangeRestored(const std::vector<Exchange>& exchanges, const SessionValue& third,
                        std::string_view prefix, size_t cell, size_t last_chance) {
  const std::vector<std::string_view> cells = Split(third["reply"].Text(), ',');
  const bool fixed = cell < cells.size() && cells[cell] == "0";
  if (cell >= cells.size() || (fixed && (cell + 1 == cells.size() || !ParseNumber<double>(cells[cell + 1]))))
    throw SessionError(third.file(), "PTDaemon's third reply does not give the meter's ranges");
  const std::string wanted = fmt::format(
      "{},{}", prefix, fixed && ParseNumber<double>(cells[cell + 1]) > 0 ? cells[cell + 1] : "Auto");
  std::vector<std::string_view> commands;
  for (const Exchange& exchange : exchanges) {
    if (exchange.command.starts_with(prefix)) commands.push_back(exchange.command);
  }
  if (commands.size() < last_chance || (commands[2] != wanted && commands[last_chance - 1] != wanted))
    throw SessionError(third.file(),
                       fmt::format("the meter's range was not restored with '{}'", wanted.substr(0, 60)));
}

// "Uncertainty 1.25%, which is above 1.00% limit for the last sample!"
bool IsTooUncertain(std::string_view warning) {
  return Contains(warning, "Uncertainty ") &&
         Contains(warning, "%, which is above 1.00% limit for the last sample!");
}

class MeterLog {
 public:
  explicit MeterLog(PowerSession& session)
      : path_(session.PathOf("power/ptd_logs.txt")), lines_(SplitLines(session.Text("power/ptd_logs.txt"))) {}

  Window FindRanging(const std::string& session_name) const {
    const std::string start = fmt::format(": Go with mark '{}_ranging'", session_name);
    std::optional<Timestamp> begin;
    for (const auto& line : lines_) {
      const std::optional<Timestamp> time = ParseTimestamp(line.substr(0, kTimeBytes));
      const std::string_view message = time ? Strip(line.substr(std::min(kTimeBytes, line.size()))) : "";
      if (!begin && message == start) begin = time;
      if (begin && message == ": Completed test") return {*begin, *time};
    }
    throw SessionError(path_, "the log does not show the start and the end of the ranging run");
  }

  void CheckUncertaintyIsChecked(Window ranging) const {
    for (size_t i = 0; i < lines_.size(); ++i) {
      const std::string_view meter = After(i, "Uncertainty checking for Yokogawa");
      const size_t end = meter.find_first_of(kWhiteSpace);
      if (end == 0 || end == std::string_view::npos || !meter.substr(end).starts_with(" is activated"))
        continue;
      if (TimeOf(i) < ranging.begin) return;
      throw Fault(i, "the check of the meter's uncertainty was turned on after the ranging run had begun");
    }
    throw SessionError(path_, "the check of the meter's uncertainty was never turned on");
  }

  // The official checker stops reading at the first line that it takes for a warning, and passes the log.
  void CheckErrors(Window ranging, Window testing, const RoundRules& rules) const {
    // It means 800 ms, and adds seconds.
    constexpr Timestamp kMargin = 800'000'000;
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (const std::string_view warning = After(i, "WARNING:");
          !warning.empty() && testing.begin + kMargin < TimeOf(i) && TimeOf(i) < testing.end - kMargin) {
        if (IsTooUncertain(warning)) throw Fault(i, "a reading of the run is more than 1% uncertain");
        return;
      }
      if (After(i, "ERROR:").empty()) continue;
      const std::string_view error = Strip(After(i, "ERROR:"));
      const Timestamp time = TimeOf(i);
      if (error == "USB.") return;
      if (time <= ranging.begin || time >= ranging.end)
        throw Fault(i, "the meter has reported an error outside the ranging run");
      if (std::ranges::none_of(rules.ranging_errors,
                               [&](const std::string& usual) { return error.starts_with(usual); }))
        return;
    }
  }

 private:
  static constexpr size_t kTimeBytes = std::string_view("07-12-2025 23:43:13.822").size();

  std::string_view After(size_t index, std::string_view label) const {
    const size_t at = lines_[index].find(label);
    return at == std::string_view::npos ? "" : lines_[index].substr(at + label.size());
  }

  Timestamp TimeOf(size_t index) const {
    if (const auto time = ParseTimestamp(lines_[index].substr(0, kTimeBytes))) return *time;
    throw Fault(index, "the line does not begin with a time");
  }

  InputError Fault(size_t index, std::string message) const {
    return SessionError(path_, std::move(message), static_cast<int64_t>(index) + 1);
  }

  const std::string path_;
  const std::vector<std::string_view> lines_;
};

}  // namespace

void CheckMeterMessages(const PowerSession& session, const RoundRules& rules) {
  const SessionValue messages = session.server()["ptd_messages"];
  std::vector<Exchange> exchanges;
  for (const SessionValue& message : messages.Elements())
    exchanges.push_back({message["cmd"].Text(), message});
  CheckMeterIdentity(exchanges, messages.file(), rules);
  CheckReplies(exchanges, messages.file());
  CheckRangeRestored(exchanges, messages[2], "SR,A", 1, 4);
  CheckRangeRestored(exchanges, messages[2], "SR,V", 3, 3);
}

void CheckMeterConfig(const PowerSession& session, const RoundRules& rules) {
  for (const SessionValue& meter : session.server()["ptd_config"].Elements()) {
    const Value& type = meter["device_type"].value();
    if (std::ranges::none_of(rules.meters, [&](const auto& known) { return type == Value(known.second); }))
      throw SessionError(meter.file(), "a device_type is not that of a meter that MLCommons accepts");
    if (type != Value(rules.two_channel_meter)) continue;
    const std::vector<SessionValue> words = meter["command"].Elements();
    const auto flag = std::ranges::find(words, Value("-c"), &SessionValue::value);
    if (words.end() - flag < 2 || Split(flag[1].Text(), ',').size() != 2 ||
        meter["channel"].Elements().size() != 2)
      throw SessionError(meter.file(), "a meter with several channels is not set to use two");
  }
}

void CheckMeterLog(PowerSession& session, const RoundRules& rules) {
  const SessionValue server = session.server();
  if (!ToInteger(server["timezone"].value()))
    throw SessionError(server.file(), "timezone is no whole number");
  const MeterLog log(session);
  const Window ranging = log.FindRanging(server["session_name"].Text());
  log.CheckUncertaintyIsChecked(ranging);
  log.CheckErrors(ranging, session.WindowOf("run_1"), rules);
}

}  // namespace mlcomply::compliance::inference
