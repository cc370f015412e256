#include "compliance/submission/secrets.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/text/pattern.h"
#include "base/text/strings.h"

namespace mlcomply::compliance {
namespace {

// No shape is longer than this.
constexpr size_t kReach = 256;

struct Shape {
  std::string_view beginning;
  const char* expression;
  std::string_view kind;
};

// It takes any long literal that is given to a secret's name, but for those that have a shape of their own.
constexpr const char* kAssignment =
    R"((API_KEY|api_key|TOKEN|token|PASSWORD|password|SECRET|secret)["']?\s*[=:]\s*["']?(?!hf_|ghp_|github_pat_|glpat-|nvapi-|sk-|\S*EXAMPLE))"
    R"((?=[\w-]*\d[\w-]*\d[\w-]*\d)(?=[\w-]*[A-Za-z])(?=[\w-]*[A-Za-z0-9]{16})[\w+=-]{20,}(?![\w+=./(\[-]))";

// A token mixes the letter cases, or letters and digits, which a placeholder such as hf_xxxx does not.
constexpr auto kShapes = std::to_array<Shape>({
    {"PRIVATE KEY", R"((PRIVATE KEY)(?: BLOCK)?-----(?:\s|\\n)+(?:[A-Za-z0-9+/]{40}|Proc-Type:))",
     "a private key"},
    {"hf_", R"((hf_)(?=\w*[a-z])(?=\w*[A-Z])[A-Za-z0-9]{34}\b)", "a Hugging Face token"},
    {"ghp_", R"((ghp_)(?=\w*[a-z])(?=\w*[A-Z])[A-Za-z0-9]{36}\b)", "a GitHub token"},
    {"github_pat_", R"((github_pat_)(?=\w*\d)\w{60})", "a GitHub token"},
    {"glpat-", R"((glpat-)(?=[\w-]*[a-z])(?=[\w-]*[A-Z])[\w-]{20})", "a GitLab token"},
    {"nvapi-", R"((nvapi-)(?=[\w-]*\d)[\w-]{60})", "an NGC key"},
    {"SECRET_ACCESS_KEY",
     R"((SECRET_ACCESS_KEY)["']?\s*[=:]\s*["']?(?!\S*EXAMPLE)(?=\S*\d)[A-Za-z0-9+/]{40}(?![\w+/]))",
     "an AWS key"},
    {"secret_access_key",
     R"((secret_access_key)["']?\s*[=:]\s*["']?(?!\S*EXAMPLE)(?=\S*\d)[A-Za-z0-9+/]{40}(?![\w+/]))",
     "an AWS key"},
    {"WANDB_API_KEY", R"((WANDB_API_KEY)["']?\s*[=:]\s*["']?[0-9a-f]{40}\b)", "a Weights & Biases key"},
    {"sk-", R"((sk-)(?:proj|ant)-(?=[\w-]*\d)[\w-]{40})", "an API key"},
    {"API_KEY", kAssignment, "an API key"},
    {"api_key", kAssignment, "an API key"},
    {"TOKEN", kAssignment, "a token"},
    {"PASSWORD", kAssignment, "a password"},
    {"SECRET", kAssignment, "a secret"},
    {"token", kAssignment, "a token"},
    {"password", kAssignment, "a password"},
    {"secret", kAssignment, "a secret"},
    {R"("auth")", R"(("auth")\s*:\s*"(?=\S*[a-z])(?=\S*[A-Z])[A-Za-z0-9+/]{16,}={0,2}")",
     "a registry's login"},
    {"docker login", R"((docker login) [^\n]*?(?:-p|--password)[ =]["']?(?=\S*\d)[\w+=/-]{16})",
     "a registry's login"},
    {"wandb login", R"((wandb login) +(?:--\w+ +)*["']?[0-9a-f]{40}\b)", "a Weights & Biases key"},
    {"Bearer ",
     R"((Bearer )(?!hf_|ghp_|nvapi-|sk-|\S*EXAMPLE)(?=[\w.-]*\d[\w.-]*\d)(?=[\w.-]*[A-Za-z])[\w.-]{24})",
     "a token"},
    {"://", R"((://)[\w.%+-]+:(?!(?i)\w*(?:pass|pwd|token|secret|xxx)\w*@)[\w.!~+-][\w.%!~+-]*@[\w-]+)",
     "a URL with a password"},
});

const Pattern& PatternOf(const Shape& shape) {
  static const auto kPatterns = [] {
    std::vector<Pattern> patterns;
    patterns.reserve(kShapes.size());
    for (const Shape& each : kShapes) patterns.emplace_back(each.expression);
    return patterns;
  }();
  return kPatterns[&shape - kShapes.data()];
}

}  // namespace

std::string_view WhyPrivate(std::string_view name, bool is_folder) {
  const std::string lower = LowerCase(name);
  const auto among = [&](std::string_view names) { return std::ranges::count(Split(names, ' '), lower) > 0; };
  if (among(".git .hg .svn .bzr .jj")) return "it belongs to version control";
  if (is_folder)
    return lower.starts_with('.') ? "it is a hidden folder, such as tools keep credentials and caches in"
                                  : "";
  const bool has_ending =
      std::ranges::any_of(Split(".env .p12 .pfx .ppk .keytab .kdbx .jks", ' '),
                          [&](std::string_view ending) { return lower.ends_with(ending); });
  const bool is_history = lower.starts_with('.') && lower.ends_with("_history");
  if (has_ending || is_history || lower.starts_with(".env.") ||
      among(".envrc .netrc _netrc .git-credentials .npmrc .pypirc .pgpass .htpasswd .s3cfg .boto .dockercfg "
            ".credentials "
            ".vault-token credentials credentials.json kubeconfig id_rsa id_dsa id_ecdsa id_ed25519"))
    return "a file of this name holds credentials or keys";
  return "";
}

bool SecretScanner::Feed(std::string_view bytes) {
  if (found_) return false;
  window_ += bytes;
  if (window_.size() > kReach) Scan(window_.size() - kReach);
  return !found_;
}

std::optional<Secret> SecretScanner::Finish() {
  if (!found_) Scan(window_.size());
  return found_;
}

// Looks for the shapes that begin before `end`, and drops the bytes up to there.
void SecretScanner::Scan(size_t end) {
  const std::string_view text = window_;
  size_t first = end;
  for (const Shape& shape : kShapes) {
    for (size_t at = 0; at < first; ++at) {
      const void* hit = memmem(&text[at], text.size() - at, shape.beginning.data(), shape.beginning.size());
      at = hit == nullptr ? first : static_cast<const char*>(hit) - text.data();
      if (at >= first || !PatternOf(shape).Capture(text.substr(at, kReach))) continue;
      first = at;
      found_ = {shape.kind, 0};
    }
  }
  line_ += std::ranges::count(text.substr(0, first), '\n');
  if (found_) found_->line = line_;
  window_.erase(0, end);
}

}  // namespace mlcomply::compliance
