// Holds a rearranging collective against the standard library, in any group, on seeded data.
//
// A *subject* gives its `item` type, its `items` a thread, its `need` of scratch, `call(thread, options...)` for the
// device, and `expect(tile, random)` for the host. One launch makes several calls with no barrier between them, and
// sibling groups get different counts.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "codes.hpp"
#include "support/groups.hpp"
#include "support/layouts.hpp"

namespace arrange {

enum form : unsigned { plain = 0, valid = 1, own_scratch = 2 };

// What one group is told for one call.
struct orders {
  int count;       // for co::valid
  int number;      // k, a rank, an edge item or the like
  int scratch_at;  // in dynamic shared memory
};

// One position of a group's sequence. x and y go in, a and b come out.
struct place {
  code x, y, a, b;
};

// One thread's side of a call. The total is a result that every thread gets.
struct post {
  orders given;
  code total;
};

template <class Group, int N>
struct thread_view {
  Group group;
  place* places;
  int number;
  code& total;
  wary functions;

  template <class Layout>
  __device__ place& at(int i) const {
    return places[support::position_of(support::layout_named<Layout>, N, group.size(), group.rank(), i)];
  }

  template <class T, class Layout = co::blocked>
  __device__ auto read(code place::* field) const {
    const auto own = co::transform(co::items<int, N, Layout>{}, [i = 0](int) mutable { return i++; });
    return co::transform(own, [&](int i) { return from_code<T>(at<Layout>(i).*field); });
  }

  // Items from position `count` on are unspecified, and are not even read.
  template <class T, class Layout>
  __device__ void write(code place::* field, const co::items<T, N, Layout>& x, int count = 1 << 30) const {
    for (int i = 0; i < N; ++i) {
      if (&at<Layout>(i) - places < count) at<Layout>(i).*field = to_code(x[i]);
    }
  }
};

template <class Group, class Subject, unsigned Form>
__global__ void __launch_bounds__(1024) kernel(post* posts, place* places, int calls, int threads, int* faults) {
  const Group group = support::group_kind<Group>::make();
  for (int call = 0; call < calls; ++call) {
    const int thread = call * threads + support::thread_in_launch();
    const orders given = posts[thread].given;
    const thread_view<Group, Subject::items> view{
        group, places + (thread - group.rank()) * Subject::items, given.number, posts[thread].total, {faults}};
    if constexpr (Form == plain) Subject::call(view);
    if constexpr (Form == valid) Subject::call(view, co::valid{given.count});
    if constexpr ((Form & own_scratch) != 0) {
      const co::scratch memory{co::dynamic_shared<char>() + given.scratch_at, Subject::template need<Group>().bytes};
      if constexpr (Form == own_scratch) Subject::call(view, memory);
      if constexpr (Form != own_scratch) Subject::call(view, memory, co::valid{given.count});
    }
  }
}

using codes = std::vector<code>;

// One group's call, on the host. A subject fills in what follows `x`, and may leave a result short or empty.
struct tile {
  type_facts type;
  int threads, size, count;
  codes x, y{}, a{}, b{}, total{};
  int number = 0;
};

inline int any_to(support::random& source, int most) { return static_cast<int>(support::between(source, 0, most)); }

// Items that are all over the type's range, or few and often equal, or at its extremes, or close together.
inline codes draw(support::random& source, const type_facts& type, int size, int count, int kind) {
  const code base = source();
  codes x(size);
  for (code& item : x) {
    const code kinds[] = {source(), base * (source() % 3), type.extreme(source()), base + source() % 300, base};
    item = (kinds[kind % std::size(kinds)] & type.mask()) |
           (type.has_padding_bit && &item - x.data() >= count ? padding_bit : 0);
  }
  return x;
}

struct trial {
  unsigned form;
  int items;
  type_facts type;
  co::scratch_size need;
  void (*expect)(tile&, support::random&);
  void (*launched)(post*, place*, int, int, int*);

  void run(const support::launch& shape, const std::vector<support::members>& groups) const {
    support::random source{form * 4099U + static_cast<unsigned>(shape.threads() * items)};
    const int threads = shape.threads();
    const int block = support::launch::volume(shape.block);
    const int calls = block > 256 ? 3 : form & valid ? 16 : 5;
    const int stride = static_cast<int>((need.bytes + need.align - 1) / need.align * need.align);
    std::vector<post> posts(calls * threads);
    std::vector<place> places(posts.size() * items);
    std::vector<tile> tiles;
    int shared_bytes = 0;
    for (int call = 0; call < calls; ++call) {
      int sibling = 0;
      for (const auto [first, size] : groups) {
        sibling = first % block == 0 ? 0 : sibling + 1;
        shared_bytes = std::max(shared_bytes, sibling * stride + static_cast<int>(need.bytes));
        const int all = size * items;
        const int counts[] = {any_to(source, all),
                              all + 5,
                              any_to(source, std::min(all, 70)),
                              -3,
                              any_to(source, all),
                              all - 1,
                              1,
                              any_to(source, size) * items};
        const int given = form & valid ? counts[(call + sibling) % std::size(counts)] : all;
        const int count = std::clamp(given, 0, all);
        tile made{type, size, all, count, draw(source, type, all, count, call + first / block)};
        expect(made, source);
        made.y.resize(all);
        const int thread = call * threads + first;
        std::fill_n(&posts[thread], size, post{{given, made.number, sibling * stride}, 0});
        for (int i = 0; i < all; ++i) places[thread * items + i] = {made.x[i], made.y[i], 0, 0};
        tiles.push_back(std::move(made));
      }
    }

    co::buffer<post> device_posts{posts};
    co::buffer<place> device_places{places};
    co::buffer<int> faults{std::vector{0}};
    auto config = shape.config();
    config.shared_bytes = form & own_scratch ? shared_bytes : 0;
    co::launch(config, launched, device_posts.data(), device_places.data(), calls, threads, faults.data());
    compare(tiles, device_posts.to_host(), device_places.to_host());
    EXPECT_EQ(faults.to_host()[0], 0) << "the function saw padding";
  }

  void compare(const std::vector<tile>& tiles, const std::vector<post>& posts, const std::vector<place>& places) const {
    int thread = 0;
    for (const tile& right : tiles) {
      const place* found = &places[thread * items];
      bool agrees = true;
      for (std::size_t i = 0; i < right.a.size(); ++i) agrees = agrees && found[i].a == right.a[i];
      for (std::size_t i = 0; i < right.b.size(); ++i) agrees = agrees && found[i].b == right.b[i];
      for (int rank = 0; rank < right.threads; ++rank, ++thread) {
        agrees = agrees && (right.total.empty() || posts[thread].total == right.total[0]);
      }
      ASSERT_TRUE(agrees) << "call " << &right - tiles.data() << " of a group of " << right.threads << ", with "
                          << right.count << " items and the number " << right.number;
    }
  }
};

template <class T, int N, class Collective>
struct subject {
  using item = T;
  static constexpr int items = N;

  template <class Group>
  __host__ __device__ static constexpr co::scratch_size need() {
    return co::required_scratch<Group, co::items<T, N>>(Collective{});
  }
};

template <class Group, class Subject, unsigned Form = plain>
void check() {
  const trial host{Form,
                   Subject::items,
                   facts_of<typename Subject::item>,
                   Subject::template need<Group>(),
                   Subject::expect,
                   kernel<Group, Subject, Form>};
  for (const auto& shape : support::group_kind<Group>::launches()) {
    const testing::ScopedTrace trace{__PRETTY_FUNCTION__, __LINE__, shape.name()};
    host.run(shape, support::group_kind<Group>::in(shape));
  }
}

}  // namespace arrange
