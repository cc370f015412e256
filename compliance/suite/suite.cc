#include "compliance/suite/suite.h"

namespace mlcomply::compliance {

void Reply::Try(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    ReportError(error.what());
  }
}

void Reply::GiveEach(size_t count, int jobs, const std::function<std::vector<Answer>(size_t)>& answer) {
  std::vector<std::vector<Answer>> answers(count);
  std::vector<std::string> errors(count);
  const auto make = [&](size_t i) {
    try {
      answers[i] = answer(i);
    } catch (const Error& error) {
      errors[i] = error.what();
    }
  };
  ForEachInParallel(count, jobs, make, [&](size_t i) {
    if (!errors[i].empty()) ReportError(errors[i]);
    for (Answer& each : std::exchange(answers[i], {})) Give(std::move(each));
    ShowProgress(i + 1, count);
  });
}

}  // namespace mlcomply::compliance
