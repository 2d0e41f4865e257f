"""The merge of two halves that are each in order."""

from tuner.call import VALUE_BYTES
from tuner.ordering import Ordering


class Merge(Ordering):
    names = ("merge", "merge_by_key")
    policy = "merge_policy"
    own_options = (VALUE_BYTES,)
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  const auto first = [](auto both) { return co::view{both.begin(), both.size() / 2}; };
  const auto last = [](auto both) { return co::view{both.begin() + both.size() / 2, (both.size() + 1) / 2}; };
  if constexpr (by_key) {
    return f(co::device::merge_by_key, first(all.values), first(all.carried), last(all.values), last(all.carried),
             all.out, all.second_out, tuning);
  } else {
    return f(co::device::merge, first(all.values), last(all.values), all.out, tuning);
  }
}

instance pose(const auto& offsets) {
  const int items = offsets.back();
  const auto keys = random_keys<input>(items);
  instance made{.values = gathered(keys, order_of(keys, {0, items / 2, items}, less_than{})),
                .carried = marks<second>(by_key ? items : 0)};
  const auto order = order_of(made.values, offsets, less_than{});
  made.expected = gathered(made.values, order);
  made.second_expected = gathered(made.carried, order);
  return made;
}
"""
