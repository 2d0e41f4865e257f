#include <gtest/gtest.h>

#include "folds.hpp"

namespace {

using namespace folds;

const auto scan_in = []<class Group>(std::type_identity<Group>) {
  check<Group, inclusive | aggregate, 1>();
  check<Group, exclusive | valid | init | aggregate, 3>();
  check<Group, inclusive | valid | prefix | reverse, 2>();
  check<Group, exclusive | reverse, 2, int>(co::plus, 0);
};

TEST(Scan, WithinWarps) { support::groups_in_warps::for_each(scan_in); }
TEST(Scan, PartsOfBlocks) { support::parts_of_blocks::for_each(scan_in); }
TEST(Scan, Blocks) { support::blocks::for_each(scan_in); }
TEST(Scan, ClustersAndGrids) { support::groups_of_blocks::for_each(scan_in); }

}  // namespace
