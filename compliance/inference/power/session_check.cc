#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/hash/digest.h"
#include "compliance/inference/power/session.h"

namespace mlcomply::compliance::inference {
namespace {

void CheckSources(const SessionValue& side, const RoundRules& rules) {
  if (side["sources"].value() != rules.power_tool_sources)
    throw SessionError(side.file(),
                       "the power tool's source files are not those that MLCommons has released");
}

// Its 32 digits.
std::string ReadUuid(const SessionValue& value) {
  std::string digits = LowerCase(value.Text());
  if (digits.starts_with("urn:uuid:")) digits.erase(0, 9);
  std::erase_if(digits, [](char c) { return c == '-' || c == '{' || c == '}'; });
  if (digits.size() != 32 || digits.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw SessionError(value.file(), "a uuid is not 32 hexadecimal digits");
  return digits;
}

void CheckIdentity(const PowerSession& session) {
  const SessionValue client = session.client();
  const SessionValue server = session.server();
  for (const char* side : {"client", "server"}) {
    if (ReadUuid(client["uuid"][side]) != ReadUuid(server["uuid"][side]))
      throw SessionError(client.file(), fmt::format("uuid.{} differs from that in server.json", side));
  }
  if (client["session_name"].value() != server["session_name"].value())
    throw SessionError(client.file(), "session_name differs from that in server.json");
  if (const Value* debug = server.value().Find("debug");
      debug != nullptr && (debug->As<bool>() == nullptr || *debug->As<bool>()))
    throw SessionError(server.file(), "the server has run in debug mode");
}

// The digits that end a greeting such as "mlcommons/power client v3".
std::string_view VersionIn(const SessionValue& greeting, std::string_view side) {
  const std::string_view text = greeting.Text();
  const size_t digits = text.find_last_not_of("0123456789") + 1;
  if (digits == text.size() || !text.substr(0, digits).ends_with(fmt::format("mlcommons/power {} v", side)))
    throw SessionError(greeting.file(),
                       fmt::format("the first message does not give the {}'s version", side));
  return text.substr(digits);
}

void CheckMessages(const PowerSession& session) {
  const std::vector<SessionValue> sent = session.client()["messages"].Elements();
  const std::vector<SessionValue> received = session.server()["messages"].Elements();
  const std::string& file = session.client().file();
  if (sent.size() != received.size())
    throw SessionError(
        file, fmt::format("it has {} messages, and server.json has {}", sent.size(), received.size()));
  for (size_t i = 0; i < sent.size(); ++i) {
    const Value& command = sent[i]["cmd"].value();
    if (command != received[i]["cmd"].value() ||
        (command != Value("time") && sent[i]["reply"].value() != received[i]["reply"].value()))
      throw SessionError(file, fmt::format("messages[{}] differs from that in server.json", i));
  }
  const SessionValue first = session.server()["messages"][size_t{0}];
  if (VersionIn(first["cmd"], "client") != VersionIn(first["reply"], "server"))
    throw SessionError(file, "the client's version is not the server's");
}

void CheckChecksums(PowerSession& session) {
  for (const char* name :
       {"power/client.log", "power/ptd_logs.txt", "power/server.log", "ranging/mlperf_log_detail.txt",
        "ranging/mlperf_log_summary.txt", "ranging/spl.txt", "run_1/mlperf_log_detail.txt",
        "run_1/mlperf_log_summary.txt", "run_1/spl.txt"}) {
    const Value digest = Sha1Of(session.Bytes(name));
    bool recorded = false;
    for (const SessionValue& side : {session.client(), session.server()}) {
      const Value& results = side["results"].value();
      if (results.As<Value::Object>() == nullptr) throw SessionError(side.file(), "results is no object");
      const Value* seal = results.Find(name);
      if (seal != nullptr && *seal != digest)
        throw SessionError(session.PathOf(name),
                           "the file has changed since the power tool recorded its SHA-1");
      recorded = recorded || seal != nullptr;
    }
    if (!recorded)
      throw SessionError(session.PathOf(name), "neither client.json nor server.json has its SHA-1");
  }
}

// Returns the run's window.
Window CheckPhase(PowerSession& session, const std::string& phase, const std::string& run) {
  constexpr double kClockTolerance = 0.8;
  constexpr double kSummerTime = 3600;
  const SessionValue client = session.client()["phases"][phase];
  const SessionValue server = session.server()["phases"][phase];
  const auto time_of = [](const SessionValue& side, size_t step) { return side[step][size_t{0}].Number(); };
  const size_t steps = client.Elements().size();
  if (steps != server.Elements().size())
    throw SessionError(client.file(),
                       fmt::format("phases.{} has not as many steps as in server.json", phase));
  for (size_t i = 0; i < steps; ++i) {
    if (const double gap = std::abs(time_of(client, i) - time_of(server, i)); !(gap <= kClockTolerance)) {
      throw SessionError(client.file(),
                         fmt::format("the clocks of client and server differ by {:.3f} s in the {} "
                                     "phase, and 0.8 s is allowed",
                                     gap, phase));
    }
  }
  const auto within = [&](double time) { return time_of(client, 1) < time && time < time_of(client, 2); };
  const Window window = session.WindowOf(run);
  for (const double time : {InSeconds(window.begin), InSeconds(window.end)}) {
    if (!within(time) && !within(time - kSummerTime)) {
      throw SessionError(session.PathOf(run + "/mlperf_log_detail.txt"),
                         fmt::format("the run does not lie within the {} phase of client.json", phase));
    }
  }
  return window;
}

// As Python's round().
double Rounded(double number, int places) {
  return ParseNumber<double>(fmt::format("{:.{}f}", number, places)).value_or(number);
}

void CheckPhases(PowerSession& session, Findings& findings) {
  const Window ranging = CheckPhase(session, "ranging", "ranging");
  const Window testing = CheckPhase(session, "testing", "run_1");
  const double ranging_seconds = InSeconds(ranging.end - ranging.begin);
  if (ranging_seconds == 0)
    throw SessionError(session.PathOf("ranging"), "the ranging run has taken no time");
  if ((ranging_seconds - InSeconds(testing.end - testing.begin)) / ranging_seconds > 0.5) {
    return findings.push_back(MakeFinding(
        RuleId::kPowerSession, Severity::kAdvice,
        {.message = "the run is less than half as long as the ranging run, so their power is not compared",
         .help = "give both runs the same settings",
         .file = session.PathOf("run_1")}));
  }
  const auto watts_in = [&](const std::string& name, Window window) {
    return Rounded(MeanWatts(session.PathOf(name), session.Text(name), window, true).value_or(-1), 5);
  };
  const double ranging_watts = watts_in("ranging/spl.txt", ranging);
  const double testing_watts = watts_in("run_1/spl.txt", testing);
  if (ranging_watts != 0 && Rounded((testing_watts / ranging_watts - 1) * 100, 2) > -5) return;
  if (ranging_watts < 0 || testing_watts < 0) {
    throw SessionError(session.PathOf(ranging_watts < 0 ? "ranging/spl.txt" : "run_1/spl.txt"),
                       "no positive reading lies between power_begin and power_end");
  }
  throw SessionError(session.PathOf("run_1/spl.txt"),
                     fmt::format("the run has drawn {} W, which is 5% or more below the ranging run's {} W",
                                 testing_watts, ranging_watts));
}

}  // namespace

void CheckPowerSession(const std::string& folder, const RoundRules& rules, Findings& findings) {
  PowerSession session(folder);
  Attempt(findings, [&] { CheckSources(session.client(), rules); });
  Attempt(findings, [&] { CheckSources(session.server(), rules); });
  Attempt(findings, [&] { CheckIdentity(session); });
  Attempt(findings, [&] { CheckMessages(session); });
  Attempt(findings, [&] { CheckChecksums(session); });
  Attempt(findings, [&] { CheckPhases(session, findings); });
  Attempt(findings, [&] { CheckMeterMessages(session, rules); });
  Attempt(findings, [&] { CheckMeterConfig(session, rules); });
  Attempt(findings, [&] { CheckMeterLog(session, rules); });
}

}  // namespace mlcomply::compliance::inference
