// co::device::group_by.
#pragma once

#include <string_view>

#include <cohort/device/counts.hpp>
#include <cohort/device/scan.hpp>
#include <cohort/kernel/group_by/count.hpp>
#include <cohort/kernel/group_by/offsets.hpp>
#include <cohort/kernel/group_by/scatter.hpp>

namespace cohort {
namespace detail {

// The digits of the groups' numbers: as few as a policy's allow, and as even as they can be.
class group_digits {
 public:
  // The first pass keeps one bucket for what it drops.
  group_digits(index groups, int most_bits) : groups_(groups) {
    while (index{1} << bits_ < groups) ++bits_;
    passes_ = groups < index{1} << most_bits ? 1 : divide_up(bits_ + 1, most_bits);
  }

  [[nodiscard]] int passes() const { return passes_; }

  template <class Origin>
  [[nodiscard]] digit_pass<Origin> pass(int number, int tiles) const {
    const int shift = bits_ * number / passes_;
    const unsigned mask = (1U << (bits_ * (number + 1) / passes_ - shift)) - 1;
    const index buckets = number == passes_ - 1 ? divide_up(groups_, index{1} << shift) : mask + 1;
    return {shift, mask, static_cast<int>(buckets), tiles, nullptr};
  }

 private:
  index groups_;
  int bits_ = 0;
  int passes_;
};

// `order` gets the items of `moved` in place of their positions, if that is not null.
template <class Origin, class Ids, class Order, class Offsets, class... Options>
void start_grouping(auto& launcher, const Ids& ids, index items, const Order& order, index order_size,
                    const Offsets& offsets, index groups, const Origin* moved, const Options&... /*options*/) {
  using Call = group_by_call<Ids, Order, Origin>;
  using Selector = selector_type<Call, Options...>;
  const auto count = launcher.inspect(count_digits_entry<Selector, digit_count_call<Call>>{});
  const auto scatter = launcher.inspect(scatter_digits_entry<Selector, digit_scatter_call<Call>>{});
  const group_digits digits{groups, digit_bits_of(scatter.policy)};
  const int tiles = checked_tiles(launcher, max_of(divide_up(items, index{scatter.tile_items()}), index{1}));

  // Items go back and forth between two places. The last pass leaves only their ids there.
  grouped_items<Origin> places[2]{};
  for (int i = 0; i < 2; ++i) {
    if (digits.passes() > 1) launcher.take(places[i].ids, max_of(items, index{1}));
    if (digits.passes() > i + 1) launcher.take(places[i].origins, max_of(items, index{1}));
  }
  Call call{ids,   items,     static_cast<unsigned>(groups), {}, {}, {nullptr, const_cast<Origin*>(moved)}, nullptr,
            order, order_size};
  launcher.take(call.grouped, 1);

  for (int number = 0; number < digits.passes(); ++number) {
    launcher.for_a_while([&] {
      const bool is_last = number == digits.passes() - 1;
      call.pass = digits.pass<Origin>(number, tiles);
      call.from = call.to;
      call.to = {places[number % 2].ids, is_last ? nullptr : places[number % 2].origins};
      const index cells = index{call.pass.buckets} * tiles + 1;
      launcher.take(call.pass.starts, cells);
      launcher.start(count, tiles, {call}, number > 0);
      start_sum(launcher, static_cast<const Origin*>(call.pass.starts), call.pass.starts, cells);
      launcher.start(scatter, tiles, {call}, true);
      if (!is_last) return;
      launcher.start({groups / group_offset_threads + 1, group_offset_threads, 0, true},
                     group_offsets_entry<Offsets, Origin>{}, call.pass, static_cast<const unsigned*>(call.to.ids),
                     groups, offsets);
    });
  }
}

// Without MayBeWide, the offsets have at most 32 bits.
template <bool MayBeWide, class Ids, class Order, class Offsets>
void group_ids(auto& launcher, const view<Ids>& ids, const integer_output<Order>& order,
               const integer_output<Offsets>& offsets, const auto&... options) {
  const std::string_view where = launcher.name();
  const index items = size_of(ids, where, "the size of ids");
  size_of(order.out, where, "the size of order");
  if (offsets.out.size() == 0) fail(where, "offsets is empty, but has one more item than there are groups");
  checked_size(offsets.out.size() - 1, where, "the number of groups", 0, index{no_group});
  order.require_room(where, "order", items - 1);
  offsets.require_room(where, "offsets", items);
  refuse_overlaps(where, ids, "ids", {{"order", memory_of(order.out)}, {"offsets", memory_of(offsets.out)}});
  const auto start = [&]<class Origin>(type_is<Origin>) {
    start_grouping<Origin>(launcher, ids.begin(), items, order.out.begin(), static_cast<index>(order.out.size()),
                           offsets.out.begin(), static_cast<index>(offsets.out.size()) - 1, nullptr, options...);
  };
  if constexpr (MayBeWide) {
    if (items > most_narrow_rows) return start(type_is<index>{});
  }
  start(type_is<unsigned>{});
}

struct group_by_algorithm {
  static constexpr std::string_view name = "group_by";

  template <class Ids, class Order, class Offsets, class... Options>
  static void run(auto& launcher, const Ids& ids, Order& order_array, Offsets& offsets_array, Options... options) {
    accepts<kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    const auto order = integers_in(order_array);
    const auto offsets = integers_in(offsets_array);
    constexpr size_t bytes = sizeof(integer_at<decltype(offsets.out.begin())>);
    group_ids<(bytes > sizeof(unsigned))>(launcher, input_view(ids), order, offsets, options...);
  }
};

}  // namespace detail

namespace device {

/// group_by(ids, order, offsets, options...) writes the positions of the items with id 0, in order, then of those with
/// id 1, and so on. Group g is order[offsets[g]] up to order[offsets[g + 1]]. Other ids are in no group.
inline constexpr detail::device_algorithm<detail::group_by_algorithm> group_by{};

}  // namespace device
}  // namespace cohort
