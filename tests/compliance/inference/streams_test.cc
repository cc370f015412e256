// The readers of accuracy logs and of user.conf, on random input.
#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <random>

#include "compliance/inference/input/accuracy_log.h"
#include "compliance/inference/input/files.h"
#include "compliance/inference/input/user_conf.h"

namespace mlcomply::testing {
namespace {

// It gives each response on a line, or "refused".
std::string ResponsesIn(std::string_view log, std::mt19937& random, size_t largest_piece) {
  std::string seen;
  compliance::inference::ResponseReader reader("log", [&](const compliance::inference::Response& each) {
    seen += fmt::format("{} {} {}\n", each.index, each.data, each.token_count.value_or(-1));
  });
  try {
    while (!log.empty()) {
      const std::string_view piece = log.substr(0, 1 + random() % largest_piece);
      reader.Feed(piece);
      log.remove_prefix(piece.size());
    }
    reader.Finish();
  } catch (const compliance::inference::InputError&) {
    return "refused";
  }
  return seen;
}

BOOST_AUTO_TEST_CASE(ResponsesAreTheSameInAnyPiecesAndACutLogIsRefused) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const char* line_end = round % 2 == 0 ? "\n" : "\r\n";
    std::string log = "[";
    std::string expected;
    for (size_t i = 0, count = random() % 6; i < count; ++i) {
      const std::string data(2 * (random() % 40), 'A');
      const auto index = random() % 1000;
      log += fmt::format(R"({}{}{{ "seq_id" : {}, "qsl_idx" : {}, "data" : "{}", "token_count" : {} }})",
                         i > 0 ? "," : "", line_end, i, index, data, i);
      expected += fmt::format("{} {} {}\n", index, data, i);
    }
    log += fmt::format("{}]", line_end);
    BOOST_REQUIRE_EQUAL(ResponsesIn(log + line_end, random, 1 + random() % 200), expected);
    BOOST_REQUIRE_EQUAL(ResponsesIn(log.substr(0, random() % log.size()), random, 50), "refused");
  }
}

BOOST_AUTO_TEST_CASE(EachLineOfUserConfIsAppliedOrNamed) {
  const std::vector<std::string> words = {
      "*.*.min_duration", "*.*.min_duration", "*.Server.min_duraton", "=", "=", "5", "5", "x", "=5", "#"};
  std::mt19937 random(1);
  int applied = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string line;
    for (size_t count = 1 + random() % 4; count > 0; --count) line += words[random() % words.size()] + " ";
    const auto conf = compliance::inference::ParseUserConf(line + "\r\n");
    BOOST_REQUIRE_EQUAL(conf.settings.size() + conf.dropped.size(), line.starts_with("# ") ? 0 : 1);
    if (!conf.settings.empty()) BOOST_REQUIRE(line.starts_with("*.*.min_duration = 5 "));
    applied += static_cast<int>(conf.settings.size());
  }
  BOOST_TEST(applied > 0);
}

}  // namespace
}  // namespace mlcomply::testing
