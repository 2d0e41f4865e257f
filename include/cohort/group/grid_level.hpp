// The levels whose members are blocks. level.hpp describes what a level does.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/group/level.hpp>
#include <cohort/target/cluster.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

template <class Group, class T, class Member>
class level_of_blocks {
 public:
  static constexpr bool equal_members = true;
  static constexpr bool full_rows = false;
  static constexpr bool one_round = false;

  COHORT_DEVICE explicit level_of_blocks(unsigned char* shared) : shared_(shared) {}

  COHORT_DEVICE static int rank() { return Group::rank(); }
  COHORT_DEVICE static int size() { return Group::size(); }
  COHORT_DEVICE Member member() const { return Member{shared_}; }
  COHORT_DEVICE static int member_width() { return target::block_threads(); }

 protected:
  unsigned char* shared_;
};

// Each block keeps its post and the announcements in its own shared memory. Only the leader, the cluster's first warp,
// reaches into other blocks, and only between the two barriers, so a block may exit as soon as its call returns.
template <class T, class Member>
class cluster_level : public level_of_blocks<cluster, T, Member> {
  static constexpr size_t member_bytes = round_up(Member::bytes, alignof(T));

 public:
  static constexpr int row = 1;
  static constexpr size_t bytes = member_bytes + (1 + announcements) * sizeof(T);
  static constexpr size_t align = Member::align;

  COHORT_DEVICE explicit cluster_level(unsigned char* shared) : level_of_blocks<cluster, T, Member>(shared) {}

  COHORT_DEVICE static int member_index() { return target::block_in_cluster(); }
  COHORT_DEVICE static bool leads() { return member_index() == 0 && block<>::rank() < target::warp_size; }
  COHORT_DEVICE static auto leader() { return first_warp(block<>{}); }

  COHORT_DEVICE static void gather(bool posted) { target::meet_cluster(posted); }
  COHORT_DEVICE static void release() { target::meet_cluster(leads()); }

  COHORT_DEVICE void post(bool from_here, const T& value) const {
    if (from_here) slots()[0] = value;
  }
  COHORT_DEVICE T collect() const { return slots()[0]; }

  COHORT_DEVICE items<T, 1> read_posts(int first, limit<false> count) const {
    return {{count.is_empty() ? blank<T>() : slots_of(first)[0]}};
  }
  COHORT_DEVICE void write_replies(int first, limit<false> count, const items<T, 1>& replies) const {
    if (!count.is_empty()) slots_of(first)[0] = replies[0];
  }

  COHORT_DEVICE void announce(int which, const T& value) const {
    for (int block = 0; block < target::cluster_blocks(); ++block) slots_of(block)[1 + which] = value;
  }
  COHORT_DEVICE T announced(int which) const { return slots()[1 + which]; }

 private:
  COHORT_DEVICE T* slots() const { return reinterpret_cast<T*>(this->shared_ + member_bytes); }
  COHORT_DEVICE T* slots_of(int block) const { return static_cast<T*>(target::shared_of_block(slots(), block)); }
};

// The first block leads. Posts take the even words of the caller's global memory, and replies the odd ones. So a block
// that hurries on to its next call, whatever the type, cannot overwrite a reply that another has yet to collect.
template <class T, class Member>
class grid_level : public level_of_blocks<grid, T, Member> {
  using slot = words<sizeof(T)>;
  static constexpr int inward = 0, outward = 1;

 public:
  static constexpr int row = longest_row<T>;
  static constexpr size_t bytes = Member::bytes;
  static constexpr size_t align = Member::align;

  COHORT_ANYWHERE static constexpr size_t global_bytes(size_t blocks) {
    return (announcements + blocks) * 2 * sizeof(slot);
  }

  COHORT_DEVICE grid_level(unsigned char* shared, void* global)
      : level_of_blocks<grid, T, Member>(shared), global_(static_cast<unsigned*>(global)) {}

  COHORT_DEVICE static int member_index() { return target::block_in_grid(); }
  COHORT_DEVICE static bool leads() { return member_index() == 0; }
  COHORT_DEVICE Member leader() const { return this->member(); }

  COHORT_DEVICE static void gather(bool /*posted*/) { target::gather_grid(); }
  COHORT_DEVICE static void release() { target::release_grid(); }

  COHORT_DEVICE void post(bool from_here, const T& value) const {
    if (from_here) write(announcements + member_index(), inward, value);
  }
  COHORT_DEVICE T collect() const { return read(announcements + member_index(), outward); }

  COHORT_DEVICE items<T, row> read_posts(int first, limit<false> count) const {
    auto posts = blank<items<T, row>>();
    COHORT_UNROLL
    for (int i = 0; i < row; ++i) {
      if (count.has(i)) posts[i] = read(announcements + first + i, inward);
    }
    return posts;
  }
  COHORT_DEVICE void write_replies(int first, limit<false> count, const items<T, row>& replies) const {
    COHORT_UNROLL
    for (int i = 0; i < row; ++i) {
      if (count.has(i)) write(announcements + first + i, outward, replies[i]);
    }
  }

  COHORT_DEVICE void announce(int which, const T& value) const { write(which, outward, value); }
  COHORT_DEVICE T announced(int which) const { return read(which, outward); }

 private:
  COHORT_DEVICE T read(int place, int direction) const {
    slot value;
    COHORT_UNROLL
    for (int i = 0; i < slot::count; ++i) value.word[i] = global_[(place * slot::count + i) * 2 + direction];
    return from_bytes<T>(value);
  }

  COHORT_DEVICE void write(int place, int direction, const T& from) const {
    const slot value = to_words(from);
    COHORT_UNROLL
    for (int i = 0; i < slot::count; ++i) global_[(place * slot::count + i) * 2 + direction] = value.word[i];
  }

  unsigned* global_;
};

}  // namespace cohort::detail
