// Groups of lanes of one warp. Their votes give a bit for each rank, not for each lane.
#pragma once

#include <bit>
#include <cohort/sim/cuda/warp.hpp>
#include <cohort/sim/groups/thread_group.hpp>

namespace cooperative_groups {
namespace details {

/// What tiles and coalesced groups have in common.
class partition : public thread_group {
 public:
  using thread_group::thread_group;

  [[nodiscard]] unsigned meta_group_rank() const { return data_of(*this).meta_rank; }
  [[nodiscard]] unsigned meta_group_size() const { return data_of(*this).meta_size; }
};

class lane_group : public partition {
 public:
  using partition::partition;

  int any(int predicate) const { return __any_sync(mask(), predicate); }
  int all(int predicate) const { return __ballot_sync(mask(), predicate) == mask() ? 1 : 0; }
  unsigned ballot(int predicate) const { return by_rank(__ballot_sync(mask(), predicate)); }

  template <class T>
  unsigned match_any(T value) const {
    return by_rank(__match_any_sync(mask(), value));
  }

  template <class T>
  unsigned match_all(T value, int& all_match) const {
    return by_rank(__match_all_sync(mask(), value, &all_match));
  }

 protected:
  [[nodiscard]] unsigned mask() const { return data_of(*this).members; }

 private:
  [[nodiscard]] unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (; lanes != 0; lanes &= lanes - 1) ranks |= 1U << rank_among(mask(), std::countr_zero(lanes));
    return ranks;
  }
};

}  // namespace details

class coalesced_group : public details::lane_group {
 public:
  using lane_group::lane_group;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): CUDA narrows these types here.
  [[nodiscard]] unsigned num_threads() const { return static_cast<unsigned>(thread_group::num_threads()); }
  [[nodiscard]] unsigned size() const { return num_threads(); }
  [[nodiscard]] unsigned thread_rank() const { return static_cast<unsigned>(thread_group::thread_rank()); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  template <class T>
  T shfl(T value, int rank) const {
    if (size() == 32) return __shfl_sync(mask(), value, rank);
    if (static_cast<unsigned>(rank) >= size()) details::sim::fail("shfl reads a rank that the coalesced group lacks");
    unsigned lanes = mask();
    for (; rank > 0; --rank) lanes &= lanes - 1;
    return __shfl_sync(mask(), value, std::countr_zero(lanes));
  }

  template <class T>
  T shfl_up(T value, unsigned distance) const {
    const unsigned rank = thread_rank();
    return shfl(value, static_cast<int>(distance <= rank ? rank - distance : rank));
  }

  template <class T>
  T shfl_down(T value, unsigned distance) const {
    const unsigned rank = thread_rank();
    return shfl(value, static_cast<int>(distance < size() - rank ? rank + distance : rank));
  }
};

/// The lanes that reach this call together.
inline coalesced_group coalesced_threads(details::call_site site = details::call_site::here()) {
  return coalesced_group{{details::group_kind::lanes, details::sim::converged_lanes(site)}};
}

}  // namespace cooperative_groups
