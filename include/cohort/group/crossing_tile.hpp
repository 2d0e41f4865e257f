// A tile in shared memory that is written in one layout and read in another, without bank conflicts.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/shape.hpp>
#include <cohort/group/shared_tile.hpp>

namespace cohort::detail {

// A shared_tile is free of conflicts if one access moves an item, and its grains are whole words. So a larger item is
// cut into slices, each with a tile of its own, and a grain of small items is padded if MayPad.
template <class Group, class T, int N, bool MayPad>
class crossing_tile {
  static constexpr size_t width = target::access_width(sizeof(T));
  using slice = choose<!arithmetic<T> && (width >= 4 || width == sizeof(T)), target::piece<width>, T>;
  static constexpr int slices = sizeof(T) / sizeof(slice);

  // Padding must not lead to a permuted grain, in which a stripe would straddle two permutations.
  COHORT_ANYWHERE static constexpr int padded() {
    if (!MayPad || sizeof(T) > 2 || N * sizeof(T) < 4 || N * sizeof(T) % 4 == 0) return N;
    const size_t grain_bytes = round_up(N * sizeof(T), size_t{4});
    return static_cast<int>((grain_bytes % 32 == 0 ? grain_bytes + 4 : grain_bytes) / sizeof(T));
  }

  static constexpr int stride = padded();
  using tile = shared_tile<slice, stride>;

 public:
  static constexpr size_t bytes = slices * tile::bytes(max_size<Group>);
  static constexpr size_t align = max_of(alignof(T), tile::align);

  COHORT_DEVICE explicit crossing_tile(unsigned char* memory) : memory_(memory) {}

  template <class Layout>
  COHORT_DEVICE void write(const items<T, N, Layout>& x) const {
    const auto cut = from_bytes<items<slice, N * slices>>(x);
    COHORT_UNROLL
    for (int s = 0; s < slices; ++s) {
      auto grain = blank<items<slice, stride>>();
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) (is_same<Layout, blocked> ? grain[i] : stripe<Layout>(s, i)) = cut[i * slices + s];
      if constexpr (is_same<Layout, blocked>) tile_of(s).write_grain(Group::rank(), grain);
    }
  }

  template <class Layout>
  COHORT_DEVICE items<T, N, Layout> read() const {
    auto cut = blank<items<slice, N * slices>>();
    COHORT_UNROLL
    for (int s = 0; s < slices; ++s) {
      auto grain = blank<items<slice, stride>>();
      if constexpr (is_same<Layout, blocked>) grain = tile_of(s).read_grain(Group::rank());
      COHORT_UNROLL
      for (int i = 0; i < N; ++i) cut[i * slices + s] = is_same<Layout, blocked> ? grain[i] : stripe<Layout>(s, i);
    }
    return from_bytes<items<T, N, Layout>>(cut);
  }

 private:
  COHORT_DEVICE tile tile_of(int s) const { return {memory_ + s * tile::bytes(max_size<Group>)}; }

  template <class Layout>
  COHORT_DEVICE slice& stripe(int s, int i) const {
    const int place = position<Layout, N>(Group::rank(), Group::size(), i);
    return tile_of(s)[place + static_cast<int>(static_cast<unsigned>(place) / N) * (stride - N)];
  }

  unsigned char* memory_;
};

}  // namespace cohort::detail
