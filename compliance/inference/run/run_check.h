// The checks of one LoadGen run. Errors are the official checker's, and advice is what it misses.
#pragma once

#include <optional>
#include <string>

#include "compliance/inference/run/log_inspector.h"
#include "compliance/inference/run/run_context.h"

namespace mlcomply::compliance::inference {

inline constexpr const char* kCountTokens =
    "give each QuerySampleResponse its count of tokens as n_tokens, and run again";

// A result's headline figure.
struct Figure {
  double value = 0;
  std::string unit{};
  std::string official_unit{};  // The label in MLCommons' table, which is not always the figure's unit.
  bool derived = false;         // From a run of another scenario.
};

// It is the scenario that the log names, if it names one.
std::optional<Scenario> ScenarioOf(const DetailLog& log);

// The scenario that a performance run has logged. Adds an error if there is none.
std::optional<Scenario> RequireScenario(LogInspector& log, const RunContext& context);

// What is known when a performance run starts.
void CheckSettings(LogInspector& log, const RunContext& context, Scenario ran);
void AdviseOnSettings(LogInspector& log, const RunContext& context, Scenario ran);

// Adds a finding for settings with which LoadGen must judge the run INVALID, or with which it is not the run
// of the context's test.
void CheckForDoom(LogInspector& log, const RunContext& context, Scenario ran);
void CheckIsRunOfTest(LogInspector& log, const RunContext& context);

// What is known when it has ended.
void CheckOutcome(LogInspector& log, const RunContext& context, Scenario ran);
void AdviseOnOutcome(LogInspector& log, const RunContext& context, Scenario ran);
std::optional<Figure> ComputeFigure(LogInspector& log, const RunContext& context, Scenario ran);

// All of the above. Returns nothing only after an error.
std::optional<Figure> CheckPerformanceRun(LogInspector& log, const RunContext& context);

// Whether an edge system may give a result of scenario `to` from a run of scenario `from`.
bool CanDerive(Scenario from, Scenario to);

// The key of the figure in samples or nanoseconds, by which the compliance tests compare two runs.
std::string_view PlainFigureKey(Scenario ran);

void CheckSeeds(LogInspector& log, const RunContext& context, Severity severity);

// The accuracy run's own log.
void CheckAccuracySampleCount(LogInspector& log, const RunContext& context);
void CheckAccuracyErrors(LogInspector& log, const RunContext& context);
void AdviseOnAccuracySettings(LogInspector& log, const RunContext& context);

}  // namespace mlcomply::compliance::inference
