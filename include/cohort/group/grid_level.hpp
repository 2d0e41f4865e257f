// The levels whose members are blocks. level.hpp describes what a level does.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/group/level.hpp>
#include <cohort/group/shared_tile.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/target/cluster.hpp>
#include <cohort/target/grid.hpp>

namespace cohort::detail {

template <class Group, class T, class Member>
class level_of_blocks {
 public:
  static constexpr bool equal_members = true;
  static constexpr bool full_grains = false;
  static constexpr bool one_round = false;
  static constexpr bool may_narrow = false;

  COHORT_DEVICE explicit level_of_blocks(unsigned char* shared) : shared_(shared) {}

  COHORT_DEVICE static int rank() { return Group::rank(); }
  COHORT_DEVICE static int size() { return Group::size(); }
  COHORT_DEVICE Member member() const { return Member{shared_}; }
  COHORT_DEVICE static int member_width() { return target::block_threads(); }

 protected:
  unsigned char* shared_;
};

// Cluster barriers and remote reads are slow. So each block hands its post to all blocks, and the first thread of each
// leads for its own. Every remote write has a barrier on both sides, so a block may exit as soon as its call returns.
template <class T, class Member>
class cluster_level : public level_of_blocks<cluster, T, Member> {
 public:
  static constexpr int grain = longest_grain<T>;

 private:
  using posts = shared_tile<T, grain>;
  static constexpr size_t posts_at = round_up(Member::bytes, posts::align);
  static constexpr size_t board_at = posts_at + posts::bytes(target::max_cluster_blocks / grain);

 public:
  static constexpr size_t bytes = board_at + notices * sizeof(T);
  static constexpr size_t align = max_of(Member::align, posts::align);

  COHORT_DEVICE explicit cluster_level(unsigned char* shared) : level_of_blocks<cluster, T, Member>(shared) {}

  COHORT_DEVICE static int member_index() { return target::block_in_cluster(); }
  COHORT_DEVICE static int member_count() { return target::cluster_blocks(); }
  COHORT_DEVICE static bool leads() { return block<>::rank() == 0; }
  COHORT_DEVICE static auto leader() { return lanes_of(thread{}); }

  COHORT_DEVICE static void gather(bool posted) { target::meet_cluster(posted); }
  COHORT_DEVICE static void release(bool with_prefix = false) {
    if (with_prefix) target::meet_cluster(cluster::rank() == 0);
    target::sync_block();
  }

  COHORT_DEVICE void post(bool from_here, const T& value) const {
    // Other blocks may not have started, or may still be reading the last posts.
    target::release_own_shared();
    target::meet_cluster(false);
    if (from_here) write_in_all_blocks(own_posts()[member_index()], value);
  }
  COHORT_DEVICE T collect() const { return own_posts()[member_index()]; }

  COHORT_DEVICE items<T, grain> read_posts(int first, limit<false> /*count*/) const {
    return own_posts().read_grain(first / grain);
  }
  COHORT_DEVICE void write_replies(int first, limit<false> /*count*/, const items<T, grain>& replies) const {
    own_posts().write_grain(first / grain, replies);
  }

  COHORT_DEVICE void announce(notice which, const T& value) const {
    if (which == prefix_notice) return write_in_all_blocks(board()[which], value);
    board()[which] = value;
  }
  COHORT_DEVICE T announced(notice which) const { return board()[which]; }

 private:
  COHORT_DEVICE posts own_posts() const { return {this->shared_ + posts_at}; }
  COHORT_DEVICE T* board() const { return reinterpret_cast<T*>(this->shared_ + board_at); }

  COHORT_DEVICE static void write_in_all_blocks(T& own, const T& value) {
    COHORT_NO_UNROLL
    for (int block = 0; block < target::cluster_blocks(); ++block)
      *static_cast<T*>(target::shared_of_block(&own, block)) = value;
  }
};

// The first block leads. Posts take the even words of the caller's global memory, and replies the odd ones. So a block
// that hurries on to its next call, whatever the type, cannot overwrite a reply that another has yet to collect.
template <class T, class Member>
class grid_level : public level_of_blocks<grid, T, Member> {
  using slot = words<sizeof(T)>;
  static constexpr int inward = 0, outward = 1;

 public:
  static constexpr int grain = longest_grain<T>;
  static constexpr size_t bytes = Member::bytes;
  static constexpr size_t align = Member::align;

  COHORT_ANYWHERE static constexpr size_t global_bytes(size_t blocks) { return (notices + blocks) * 2 * sizeof(slot); }

  COHORT_DEVICE grid_level(unsigned char* shared, void* global)
      : level_of_blocks<grid, T, Member>(shared), global_(static_cast<unsigned*>(global)) {}

  COHORT_DEVICE static int member_index() { return target::block_in_grid(); }
  COHORT_DEVICE static int member_count() { return target::grid_blocks(); }
  COHORT_DEVICE static bool leads() { return member_index() == 0; }
  COHORT_DEVICE Member leader() const { return this->member(); }

  COHORT_DEVICE static void gather(bool /*posted*/) { target::gather_grid(); }
  COHORT_DEVICE static void release(bool /*with_prefix*/ = false) { target::release_grid(); }

  COHORT_DEVICE void post(bool from_here, const T& value) const {
    if (from_here) write(notices + member_index(), inward, value);
  }
  COHORT_DEVICE T collect() const { return read(notices + member_index(), outward); }

  // Reading the first post in place of a missing one keeps all the loads in flight together.
  COHORT_DEVICE items<T, grain> read_posts(int first, limit<false> count) const {
    auto posts = blank<items<T, grain>>();
    COHORT_UNROLL
    for (int i = 0; i < grain; ++i) posts[i] = read(notices + (count.has(i) ? first + i : 0), inward);
    return posts;
  }
  COHORT_DEVICE void write_replies(int first, limit<false> count, const items<T, grain>& replies) const {
    COHORT_UNROLL
    for (int i = 0; i < grain; ++i) {
      if (count.has(i)) write(notices + first + i, outward, replies[i]);
    }
  }

  COHORT_DEVICE void announce(notice which, const T& value) const { write(which, outward, value); }
  COHORT_DEVICE T announced(notice which) const { return read(which, outward); }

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
