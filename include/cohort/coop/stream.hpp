// stream: an array's tiles, one after another, through shared memory.
#pragma once

#include <cohort/coop/detail/staged_tile.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/iterators.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/shape.hpp>

namespace cohort {

namespace detail::kind {
COHORT_OPTION_KIND(evict_first);
COHORT_OPTION_KIND(room_of);
COHORT_OPTION_KIND(stride);
}  // namespace detail::kind

/// A stream's tiles start this many items apart, which is at least 1.
struct stride : detail::option<detail::kind::stride> {
  detail::index items;

  template <detail::integer Count>
  COHORT_ANYWHERE constexpr explicit stride(Count count) : items(static_cast<detail::index>(count)) {}
};

/// The L2 cache drops a stream's items before other data, which lets a kernel's results gather there.
COHORT_OBJECT detail::option<detail::kind::evict_first> evict_first{};

/// A tile that a stream has handed over.
template <class T, int N, class Index>
struct streamed {
  items<T, N> values;  ///< blocked
  Index start;         ///< where the tile starts in the array
  int count;           ///< how many of its items lie within the array
};

namespace detail {

// Computed items each take the room of a Cell in the scratch.
template <class Cell>
struct room_of : option<kind::room_of>, type_is<Cell> {};

// The current tile is on its way, or has arrived. Each warp moves its own items, so no call has a barrier.
template <class Group, int N, class Input, class T, class Index, bool Evicts, class Cell>
class tile_stream {
  using staged = staged_input<Group, T, Input, N, Cell>;
  using bits = wrapping<Index>;  // The start after the last tile may not fit an Index.

 public:
  using stored = typename staged::stored;
  static constexpr int tile_items = max_size<Group> * N;

  COHORT_DEVICE tile_stream(unsigned char* memory, const Input& first, Index size, Index step)
      : staged_{memory}, first_(first), size_(size), step_(step) {
    if constexpr (lies_in_memory<Input>) request();
  }

  // Takes up a stream whose tile at `start` is on its way, for a caller that cannot keep the object between calls.
  COHORT_DEVICE tile_stream(unsigned char* memory, const Input& first, Index size, Index step, Index start)
      : staged_{memory}, first_(first), size_(size), step_(step), start_(start), is_requested_(true) {}

  /// Whether there is a current tile, and if so where it starts, and how many items it has.
  COHORT_DEVICE explicit operator bool() const { return static_cast<bits>(start_) < static_cast<bits>(size_); }
  COHORT_DEVICE Index start() const { return start_; }
  COHORT_DEVICE int count() const { return static_cast<int>(min_of(size_ - start_, Index{tile_items})); }

  /// Waits for the current tile and gives it. The next one is then on its way.
  COHORT_DEVICE streamed<T, N, Index> take() {
    wait();
    const streamed<T, N, Index> tile{peek<N>(0), start_, count()};
    warp::sync();
    start_ = static_cast<Index>(static_cast<bits>(start_) + static_cast<bits>(step_));
    own_begin_ = begin_ = 0;
    end_ = tile_items;
    if (*this) request();
    return tile;
  }

  /// Waits for the current tile, and leaves it in shared memory.
  COHORT_DEVICE void wait() {
    if constexpr (!lies_in_memory<Input>) {
      if (!is_requested_) request();
    }
    staged_.wait();
  }

  /// After wait, gives P of the thread's N items from `first`, a multiple of P. So a tile may be larger than the
  /// registers.
  template <int P>
  COHORT_DEVICE items<T, P> peek(int first) const {
    static_assert(P >= 1 && N % P == 0, "cohort: peek takes a number of items that divides the thread's");
    return staged_.template read<P>(first_, first, own_begin_, end() - Group::rank() * N);
  }

  /// After wait, gives the tile's item at `position`, which is less than count(). For one that another warp holds, a
  /// barrier must come between.
  COHORT_DEVICE T at(int position) const { return staged_.at(first_, position); }

  /// Before the first tile is waited for, keeps maps and conversions to its items [begin, end). The others are
  /// unspecified.
  COHORT_DEVICE void narrow(int begin, int end) {
    begin_ = max_of(begin, 0);
    own_begin_ = begin - Group::rank() * N;
    end_ = end;
  }

 private:
  COHORT_DEVICE int end() const { return min_of(count(), end_); }

  COHORT_DEVICE void request() {
    staged_.template request<Evicts>(first_ + start_, begin_, end());
    is_requested_ = true;
  }

  staged staged_;
  Input first_;
  Index size_;
  Index step_;
  Index start_ = 0;
  int begin_ = 0;
  int own_begin_ = 0;
  int end_ = tile_items;
  bool is_requested_ = false;
};

template <int N>
struct stream_function {
  template <any_group Group, class Input, integer Size, class... Options>
  COHORT_DEVICE auto operator()(Group group, Input first, Size size, Options... options) const {
    accepts<kind::scratch, kind::stride, kind::evict_first, kind::accumulate, kind::room_of>::check<Options...>();
    static_assert(has_fixed_size<Group> && divides_by<Group, target::warp_size> && !spans_blocks<Group>,
                  "cohort: a stream needs a group of whole warps within a block, whose size is known");
    static_assert(has_option<kind::scratch, Options...>,
                  "cohort: a stream keeps its tile between calls, so it needs co::scratch");
    using T = accumulate_type<value_at<Input>, Options...>;
    using Cell = typename choose<has_option<kind::room_of, Options...>, option_type<kind::room_of, Options...>,
                                 type_is<T>>::type;
    using Index = choose<is_same<Size, int>, int, index>;
    using Stream = tile_stream<Group, N, Input, T, Index, has_option<kind::evict_first, Options...>, Cell>;
    constexpr scratch_size room = need<Group, items<typename Stream::stored, N>>(1);

    const auto count = max_of(static_cast<Index>(size), Index{0});
    Index step = Stream::tile_items;
    if constexpr (has_option<kind::stride, Options...>) {
      const index wanted = get_option<kind::stride>(options...).items;
      target::expect(wanted >= 1, "co::stride is less than 1");
      step = static_cast<Index>(min_of(wanted, index{count}));
    }
    return Stream{acquire_scratch<room.bytes, room.align, Stream>(group, options...), first, count, step};
  }

  template <class Group, class Payload, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    return {max_size<Group> * N * sizeof(value_of<Payload>), max_of(alignof(Payload), target::widest_access)};
  }
};

}  // namespace detail

/// stream<N>(group, first, size, scratch, options...) starts to read `size` items of global memory, in tiles of N items
/// for each thread. While the group works on one tile, the next arrives in the scratch.
template <int N>
COHORT_OBJECT detail::stream_function<N> stream{};

}  // namespace cohort
