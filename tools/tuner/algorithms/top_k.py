"""The greatest keys, and their positions."""

from tuner.call import Option, size
from tuner.ordering import Ordering


class TopK(Ordering):
    names = ("top_k",)
    segmented_names = ("segmented_top_k",)
    policy = "top_k_policy"
    usual_shapes = ("uniform_256", "uniform_4096", "uniform_65536")
    own_options = (Option("k", 50, {"type": size, "help": "for top-k (default: 50)"}),)
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  if constexpr (segments == co::segment_kind::none) {
    return f(co::device::top_k, all.values, k, all.out, all.second_out, co::fill{input{}}, tuning);
  } else {
    const auto parts = segments_of(all);
    return f(co::device::segmented_top_k, all.values, parts, k, all.out, all.second_out, co::fill{input{}}, tuning);
  }
}

instance pose(const auto& offsets) {
  if ((offsets.size() - 1) * k > 1 << 30) throw std::runtime_error{"k results for each segment are more than 2^30"};
  instance made{.values = random_keys<input>(offsets.back())};
  const auto order = order_of(made.values, offsets, [](input a, input b) { return less_than{}(b, a); });
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    for (long long i = offsets[s]; i < offsets[s] + static_cast<long long>(k); ++i) {
      made.expected.push_back(i < offsets[s + 1] ? made.values[order[i]] : input{});
      made.second_expected.push_back(i < offsets[s + 1] ? order[i] : -1);
    }
  }
  return made;
}
"""
