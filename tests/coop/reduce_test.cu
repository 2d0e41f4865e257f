#include <gtest/gtest.h>

#include <limits>

#include "folds.hpp"

namespace {

using namespace folds;

const auto reduce_in = []<class Group>(std::type_identity<Group>) {
  check<Group, reduce, 2>();
  check<Group, to_root | valid | init, 3>();
  check<Group, reduce, 1, float>(co::plus, 0.0F);
  check<Group, reduce | valid | striped | init, 3, int>(co::plus, 0);
};

TEST(Reduce, WithinWarps) { support::groups_in_warps::for_each(reduce_in); }
TEST(Reduce, PartsOfBlocks) { support::parts_of_blocks::for_each(reduce_in); }
TEST(Reduce, Blocks) { support::blocks::for_each(reduce_in); }
TEST(Reduce, ClustersAndGrids) { support::groups_of_blocks::for_each(reduce_in); }

TEST(Reduce, NothingGivesTheIdentity) {
  check<co::block<>, reduce | valid, 2, float>(co::maximum, -std::numeric_limits<float>::infinity());
  check<co::block<>, to_root | valid | striped, 2, double>(co::plus, 0.0);
  check<co::block<>, reduce | valid | warp_striped, 3, int>(co::plus, 0);
  check<co::part<5, co::warp>, to_root | valid, 2, int>(co::minimum, std::numeric_limits<int>::max());
}

TEST(Reduce, StripesKeepTheirOrder) {
  check<co::block<100>, to_root | striped | init, 3>();
  check<co::part<5, co::warp>, reduce | valid | striped, 3>();
  check<co::block<>, reduce | valid | striped, 2>();
}

}  // namespace
