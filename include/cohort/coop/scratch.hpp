// Where a collective's scratch memory comes from: a static array, or the caller.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/memory.hpp>

namespace cohort {

/// The memory that one group needs for one collective.
struct scratch_size {
  detail::size_t bytes = 1;
  detail::size_t align = 1;
};

namespace detail {

inline constexpr size_t static_shared_limit = size_t{48} * 1024;

COHORT_ANYWHERE constexpr scratch_size either(scratch_size a, scratch_size b = {}) {
  return {max_of(a.bytes, b.bytes), max_of(a.align, b.align)};
}

template <class... Rest>
COHORT_ANYWHERE constexpr scratch_size either(scratch_size a, scratch_size b, scratch_size c, Rest... rest) {
  return either(either(a, b), c, rest...);
}

// Calls with the same Key share their automatic scratch, so each must leave it safe for the next.
template <size_t Bytes, size_t Align, class Key, class Group>
COHORT_DEVICE unsigned char* automatic_scratch(Group group) {
  constexpr size_t stride = round_up(Bytes, Align);
  static_assert(stride * siblings<Group> <= static_shared_limit,
                "cohort: automatic scratch would pass 48 KiB; partition a block of known size, or pass co::scratch");
  return target::located_once(target::static_shared<stride * siblings<Group>, Align, Key, Group>()) +
         static_cast<unsigned>(stride) * static_cast<unsigned>(shape_of<Group>::sibling(group));
}

template <size_t KnownBytes>
COHORT_DEVICE unsigned char* checked_scratch(const scratch<KnownBytes>& given, scratch_size need) {
  target::expect(given.pointer != nullptr && given.bytes >= need.bytes,
                 "co::scratch is smaller than required_scratch says");
  target::expect(target::is_aligned(given.pointer, need.align),
                 "co::scratch is less aligned than required_scratch says");
  return static_cast<unsigned char*>(given.pointer);
}

template <size_t Bytes, size_t Align, class Key, class Group, class... Options>
COHORT_DEVICE unsigned char* acquire_scratch(Group group, const Options&... options) {
  if constexpr (has_option<kind::scratch, Options...>) {
    constexpr size_t known = option_type<kind::scratch, Options...>::known_bytes;
    static_assert(known == 0 || known >= Bytes, "cohort: the scratch array is smaller than required_scratch says");
    return checked_scratch(get_option<kind::scratch>(options...), {Bytes, Align});
  } else {
    return automatic_scratch<Bytes, Align, Key>(group);
  }
}

// The caller's scratch may go straight to another collective, which lays it out differently.
template <class... Options, class Group>
COHORT_DEVICE void release_scratch(Group group) {
  if constexpr (has_option<kind::scratch, Options...>) {
    if constexpr (!spans_blocks<Group>) group.sync();
    if constexpr (is_same<Group, cluster>) target::sync_block();
  }
}

template <class First, class... Rest>
COHORT_ANYWHERE constexpr size_t block_count_among(const First& first, const Rest&... rest) {
  if constexpr (integer<First>) {
    return first > First{} ? static_cast<size_t>(first) : 0;
  } else {
    return block_count_among(rest...);
  }
}

}  // namespace detail

/// The scratch that `collective` needs for one Group with this Payload, as a constant expression. The call's options
/// may follow, and for a grid the number of blocks must.
template <class Group, class Payload, class Collective, class... Arguments>
  requires detail::any_group<detail::bare<Group>>
COHORT_ANYWHERE constexpr scratch_size required_scratch(Collective /*collective*/, Arguments... arguments) {
  using namespace detail;
  static_assert(!is_same<bare<Group>, grid> || (integer<Arguments> || ...),
                "cohort: required_scratch for a grid takes the number of blocks");
  return Collective::template need<bare<Group>, bare<Payload>, Arguments...>(block_count_among(arguments..., 1));
}

}  // namespace cohort
