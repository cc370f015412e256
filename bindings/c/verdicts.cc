#include <cstdlib>

#include "bindings/c/boundary.h"
#include "compliance/live/live_check.h"
#include "compliance/parallel.h"
#include "compliance/report/render.h"
#include "compliance/score/scorer.h"
#include "compliance/summary/summary.h"

using namespace mlcomply;
using namespace mlcomply::bindings;
using namespace mlcomply::compliance;

namespace {

// The members of options_json. Those that nobody takes are mistakes.
class Flags {
 public:
  explicit Flags(const char* json) : members_(ParseObjectArgument(json, "the options")) {}

  template <class T>
  T Take(std::string_view name, T otherwise = {}) {
    known_.append(" ").append(name);
    const auto member = std::ranges::find(members_, name, &Value::Object::value_type::first);
    if (member == members_.end()) return otherwise;
    const Value value = std::move(member->second);
    members_.erase(member);
    if (!value.is_null() && value.As<T>() == nullptr)
      throw Error("the option " + std::string(name) + " has the wrong type");
    return value.is_null() ? otherwise : *value.As<T>();
  }

  // Call last.
  Checker MakeChecker(CheckOptions options = {}) {
    options.usage = Take<std::string>("usage");
    options.ruleset = Take<std::string>("ruleset");
    options.level = static_cast<int>(std::clamp<int64_t>(Take<int64_t>("level", 2), 0, 3));
    options.werror = Take<bool>("werror");
    options.strict = Take<bool>("strict");
    for (const Value& path : Take<Value::Array>("rules")) {
      if (path.As<std::string>() == nullptr) throw Error("the option rules is a list of paths");
      options.rules.push_back(*path.As<std::string>());
    }
    if (!members_.empty())
      throw Error("there is no option " + members_.front().first + "; choose from:" + known_);
    return Checker(options);
  }

 private:
  Value::Object members_;
  std::string known_;
};

template <class Judge>
int Answer(const char* path, const char* options_json, char** json, const Judge& judge) {
  if (json != nullptr) *json = nullptr;
  return Guarded([&] {
    const auto judged = judge(std::string(&Required(path, "the path")), Flags(options_json));
    if (json != nullptr && (*json = strdup(RenderJson(judged).c_str())) == nullptr) throw std::bad_alloc();
    return judged.passed ? Status()
                         : Status::Failure(std::string(kNotCompliant) + "see the findings on " + path);
  });
}

}  // namespace

int mlcomply_check(const char* log, const char* options_json, char** json) {
  return Answer(log, options_json, json, [](const std::string& path, Flags flags) {
    return flags
        .MakeChecker({.config = flags.Take<std::string>("config"), .partial = flags.Take<bool>("partial")})
        .CheckFile(path);
  });
}

int mlcomply_score(const char* folder, const char* options_json, char** json) {
  return Answer(folder, options_json, json, [](const std::string& path, Flags flags) {
    ScoreOptions options{.reading = {flags.Take<bool>("bert_train_samples"), DefaultJobs()},
                         .weak_scaling = flags.Take<bool>("is_weak_scaling")};
    if (const auto custom = flags.Take<std::string>("custom_rcps"); !custom.empty())
      options.rcp.custom = LoadReferenceRuns(custom);
    const auto pass = flags.Take<std::string>("rcp_pass", "pruned_rcps");
    if (pass != "pruned_rcps" && pass != "full_rcps") throw Error("rcp_pass is pruned_rcps or full_rcps");
    options.rcp.prune = pass == "pruned_rcps";
    return ScoreFolder(flags.MakeChecker(), path, options);
  });
}

int mlcomply_audit(const char* organisation, const char* options_json, char** json) {
  return Answer(organisation, options_json, json, [](const std::string& path, Flags flags) {
    const AuditOptions options{flags.Take<bool>("rcp_bypass"),
                               flags.Take<bool>("seed_checker_bypass"),
                               {flags.Take<bool>("rcp_bert_train_samples"), DefaultJobs()}};
    return AuditSubmission(flags.MakeChecker(), path, options);
  });
}

void mlcomply_free(char* json) { std::free(json); }
