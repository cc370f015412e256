#define BOOST_TEST_MODULE mlcomply
#include <boost/test/unit_test.hpp>
