#include "compliance/official_config/python/interpreter.h"
#include "tests/support/random_input.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

using namespace compliance::python;

std::string Evaluated(const std::string& expression, const std::string& before = "") {
  try {
    Interpreter interpreter;
    interpreter.Execute(ParseStatements(before), true);
    return Repr(interpreter.Evaluate(ParseExpression(expression)), interpreter.heap());
  } catch (const Raised&) {
    return "raises";
  } catch (const Unsupported& unsupported) {
    return std::string("refused: ") + unsupported.what();
  }
}

// An expression on integers, and its value in Python.
std::pair<std::string, int64_t> RandomSum(RandomInput& random, int depth) {
  const auto small = static_cast<int64_t>(random.Below(19)) - 9;
  if (depth == 0) return {"(" + std::to_string(small) + ")", small};
  const auto [a, first] = RandomSum(random, depth - 1);
  const auto [b, second] = RandomSum(random, depth - 1);
  const int64_t rest = (first % 7 + 7) % 7;
  const std::vector<std::pair<std::string, int64_t>> choices = {
      {a + " - " + b + " * 2", first - second * 2},
      {a + " % 7", rest},
      {a + " // 7", (first - rest) / 7},
      {"max(" + a + ", " + b + ")", std::max(first, second)},
      {a + " or " + b, first != 0 ? first : second},
      {a + " if -3 < " + b + " < 3 else 1", std::abs(second) < 3 ? first : 1}};
  const auto& [text, value] = choices[random.Below(choices.size())];
  return {"(" + text + ")", value};
}

BOOST_AUTO_TEST_SUITE(python_test)

BOOST_AUTO_TEST_CASE(ExpressionsGiveWhatPythonGives) {
  for (const auto& [expression, expected] : std::vector<std::pair<std::string, std::string>>{
           {"-2 ** 2, 2 ** -1, 7 / 2, -7.5 % 2", "(-4, 0.5, 3.5, 0.5)"},
           {"1 == 1.0 == True", "True"},
           {"2 ** 53 + 1 == 2.0 ** 53", "False"},
           {"math.ceil(1200000 * 1152 / 1008)", "1371429"},
           {"'a_{}.yaml'.format(5) + 'bc'[1:]",
            "'a_5.yaml"
            "c'"},
           {"[x * x for x in range(5) if x % 2]", "[1, 9]"},
           {"'k' in {'k': 1} and 2 not in [1]", "True"},
           {"set([1, 2, 2.0]) == {2, 1}", "True"},
           {"None < 1", "raises"},
           {"1 / 0", "raises"},
           {"s['absent']", "raises"},
           {"int(float('nan'))", "raises"}}) {
    BOOST_TEST(Evaluated(expression) == expected, expression << " gives " << Evaluated(expression));
  }
  BOOST_TEST(Evaluated("s", "s['n'] = 0\nfor i in range(4):\n    if i != 2:\n        s['n'] += i\n") ==
             "{'n': 4}");
}

BOOST_AUTO_TEST_CASE(RandomArithmeticAgreesWithCpp) {
  RandomInput random(8);
  for (int i = 0; i < 500; ++i) {
    const auto [text, expected] = RandomSum(random, 4);
    BOOST_REQUIRE_EQUAL(Evaluated(text), std::to_string(expected));
  }
}

BOOST_AUTO_TEST_CASE(DamagedCodeRunsRaisesOrIsRefused) {
  RandomInput random(9);
  size_t refused = 0;
  for (int i = 0; i < 3000; ++i) {
    const std::string code =
        "s['a'] = [1, 'b{}'.format(2)]\nfor x in s['a'][:1]:\n  s.update({'c': x ** 2 < 3})\n";
    refused += Evaluated("s", random.Damaged(code)).starts_with("refused") ? 1 : 0;
  }
  BOOST_TEST((refused > 1000 && refused < 2900));
}

BOOST_AUTO_TEST_CASE(StepsMemoryAndDepthAreBounded) {
  for (const std::string& code :
       Strings{"for a in range(9999):\n for b in range(9999):\n  pass", "x = 'a' * 10 ** 12",
               "x = 9 ** 9 ** 9", "x = [1]\nfor i in range(99):\n x = x + x",
               "x = " + std::string(5000, '(') + "1" + std::string(5000, ')')}) {
    BOOST_TEST(Evaluated("0", code).starts_with("refused"), code.substr(0, 60));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
