// CTest runs the operations' tests once for each value of NDVIEW_SIMD. This checks that it took
// hold.
#include "support/target.hpp"

#include <gtest/gtest.h>

#include "ndview/simd/targets.hpp"

namespace ndv::test {
namespace {

TEST(Target, IsTheOneAskedFor) { EXPECT_EQ(simd_target(), expected_target()); }

}  // namespace
}  // namespace ndv::test
