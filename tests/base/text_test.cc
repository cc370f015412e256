#include <regex>

#include "base/parallel.h"
#include "base/text/pattern.h"
#include "base/text/printable.h"
#include "base/text/utf8.h"
#include "tests/support/random_input.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

std::string Captured(const std::string& expression, std::string_view text) {
  return std::string(Pattern(expression).Capture(text).value_or("no match"));
}

BOOST_AUTO_TEST_SUITE(text_test)

BOOST_AUTO_TEST_CASE(APatternMatchesBytesFromTheBeginning) {
  BOOST_TEST(Captured(R"(accuracy=([\d.]+)%)", "accuracy=76.5%, good=3") == "76.5");
  BOOST_TEST(Captured(R"(accuracy=([\d.]+)%)", " accuracy=76.5%") == "no match");
  BOOST_TEST(Captured(R"(.*=(\d+))", std::string("\xFF\r\n\0a=12", 8)) == "12");
  BOOST_TEST(Captured("(a)?b", "b") == "no match");
  BOOST_TEST(Captured("a(b*)", "a") == "");
}

BOOST_AUTO_TEST_CASE(AMistakeInAPatternIsAnErrorAndAnEndlessSearchIsNoMatch) {
  EXPECT_CONTAINS(ErrorOf([] { Captured("(a", "a"); }), "(a: it is no regular expression");
  BOOST_TEST(Captured("((?:a+)+)$", std::string(100, 'a') + "b") == "no match");
}

BOOST_AUTO_TEST_CASE(RandomPatternsCaptureWhatTheStandardLibrarysDo) {
  RandomInput random(16);
  const Strings atoms = {"a", "b?", R"(\d+)", R"(\s*)", "[a1]*", ".*?", ".*", "(?:ab|1)", R"(\.)"};
  size_t matches = 0;
  for (int i = 0; i < 300; ++i) {
    const std::string expression =
        random.TextOf(atoms, 2) + "(" + random.TextOf(atoms, 3) + ")" + random.TextOf(atoms, 2);
    const std::regex standard(expression);
    for (int trial = 0; trial < 10; ++trial) {
      const std::string text = "a" + random.TextOf({"a", "b", "1", " ", "."}, 8);
      std::smatch match;
      const bool found = std::regex_search(text, match, standard, std::regex_constants::match_continuous);
      BOOST_REQUIRE_MESSAGE(Captured(expression, text) == (found ? match.str(1) : "no match"),
                            expression << " on " << text);
      matches += found ? 1 : 0;
    }
  }
  BOOST_TEST((matches > 500 && matches < 2500));
}

BOOST_AUTO_TEST_CASE(ThreadsShareAPattern) {
  const Pattern pattern(R"(n=(\d+))");
  Strings captured(500);
  ForEachInParallel(captured.size(), 4,
                    [&](size_t i) { captured[i] = pattern.Capture("n=" + std::to_string(i)).value_or(""); });
  for (size_t i = 0; i < captured.size(); ++i) BOOST_REQUIRE_EQUAL(captured[i], std::to_string(i));
}

BOOST_AUTO_TEST_CASE(InvalidUtf8IsFoundAtItsFirstByte) {
  RandomInput random(17);
  // These are a stray byte, a cut character, an overlong one, a surrogate, and one beyond Unicode.
  const Strings faults = {"\x80", "\xE2\x82", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"};
  for (int i = 0; i < 500; ++i) {
    const std::string valid = random.TextOf({"a", "sixteen letters.", "é", "€", "😀"}, 12);
    BOOST_REQUIRE_EQUAL(FindInvalidUtf8(valid), std::string::npos);
    BOOST_REQUIRE_EQUAL(FindInvalidUtf8(valid + faults[i % faults.size()] + random.Text()), valid.size());
  }
}

BOOST_AUTO_TEST_CASE(AnyBytesBecomePrintableUtf8) {
  BOOST_TEST(Printable("é\t\xFF") == R"(é\x09\xff)");
  RandomInput random(18);
  for (int i = 0; i < 1000; ++i) {
    const std::string shown = Printable(random.Damaged(random.Text() + "\x1b[2J"));
    BOOST_REQUIRE(FindInvalidUtf8(shown) == std::string::npos && Printable(shown) == shown);
    BOOST_REQUIRE(std::ranges::none_of(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
