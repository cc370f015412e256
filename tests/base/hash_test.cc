#include "base/hash/digest.h"
#include "tests/support/random_input.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

BOOST_AUTO_TEST_SUITE(hash_test)

// The examples are those of FIPS 180.
BOOST_AUTO_TEST_CASE(DigestsAreTheStandardOnesInAnyPieces) {
  BOOST_TEST(Sha1Of("abc") == "a9993e364706816aba3e25717850c26c9cd0d89d");
  const std::string million(1'000'000, 'a');
  const ByteSource in_pieces = [&](const auto& add) {
    for (const std::string_view piece : RandomInput(19).PiecesOf(million, 300)) add(piece);
  };
  BOOST_TEST(Sha1Of(in_pieces) == "34aa973cd4c4daa4f61eeb2bdbad27316534016f");
  BOOST_TEST(Sha256Of(in_pieces) == "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
