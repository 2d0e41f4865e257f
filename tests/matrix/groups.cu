// Trials of group_by, with their results by a serial loop.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "matrix/trial.hpp"

namespace matrix {
namespace {

// With digits of about 8 bits these take one, two and three passes. Half lie at a power of two or beside one.
std::int64_t draw_group_count(random& source) {
  constexpr int bounds[]{0, 8, 15, 20};
  const auto passes = source() % 3;
  const std::int64_t power = std::int64_t{1} << between(source, bounds[passes], bounds[passes + 1] - 1);
  return source() % 2 == 0 ? 2 * power + between(source, -2, 1) : between(source, power, 2 * power);
}

}  // namespace

array draw_ids(type of, random& source, std::int64_t items, std::int64_t groups) {
  const auto shape = source() % 3;
  const std::uint64_t rarity = source() % 4 == 0 ? ~std::uint64_t{0} : 1 + support::random_size(source, 8);
  array ids{of, static_cast<std::size_t>(items)};
  std::uint64_t id = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (shape != 0 || source() % 500 == 0) id = source() % std::max<std::int64_t>(groups, 1);
    if (shape == 1) id >>= source() % 20;
    const std::uint64_t strays[]{~id, groups + source() % 2, id + (1ULL << 32), id + (1ULL << between(source, 7, 63))};
    ids.set(i, of_bits(of, source() % rarity == 0 ? strays[source() % 4] : id));
  }
  return ids;
}

trial draw_groups(const cell& each, random& source, std::int64_t items) {
  const std::int64_t groups = draw_group_count(source);
  trial made{draw_ids(each.type, source, items, groups), {each.result(), 0}};
  std::vector<std::vector<std::size_t>> members(groups);
  std::size_t grouped = 0;
  for (std::size_t i = 0; i < made.values.size(); ++i) {
    const std::uint64_t id = made.values[i].words[0];
    if (id >= members.size()) continue;
    members[id].push_back(i);
    ++grouped;
  }

  array order{each.result(), grouped};
  made.second_expected = {each.count(), members.size() + 1};
  made.second_expected.set(0, {});
  for (std::size_t group = 0, place = 0; group < members.size(); ++group) {
    for (const std::size_t i : members[group]) order.set(place++, of_bits(order.of, i));
    made.second_expected.set(group + 1, of_bits(each.count(), place));
  }
  made.expected = in_any_room(source, order);
  return made;
}

}  // namespace matrix
