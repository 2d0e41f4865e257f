"""Selection and partition, by a predicate or by flags."""

from collections.abc import Iterator

from tuner.call import Call, Option, size


class Select(Call):
    names = ("select", "partition")
    policy = "select_policy"
    own_options = (
        Option("kept", 50, {"type": size, "metavar": "PERCENT", "help": "for select and partition (default: 50)"}),
        Option("by_flags", False, {"action": "store_true", "help": "select by an array in place of a predicate"}),
    )
    poses = True
    value = "static_cast<wide<input>>(bits % 100)"
    second = "std::uint8_t"
    source = """
struct is_kept {
  __host__ __device__ bool operator()(const input& item) const { return static_cast<wide<input>>(item) < kept; }
};

auto with_call(auto f, const arrays& all, auto tuning) {
  const auto algorithm = std::get<partitions>(std::tuple{co::device::select, co::device::partition});
  return f(algorithm, all.values, std::get<by_flags>(std::tuple{is_kept{}, all.carried}), all.out, all.count, tuning);
}

instance pose(const auto& offsets) {
  instance made;
  std::vector<output> others;
  for (int i = 0; i < offsets.back(); ++i) {
    const input item = value_maker{}(bench::hash(i));
    (is_kept{}(item) ? made.expected : others).push_back(item);
    if (by_flags) made.carried.push_back(is_kept{}(item));
  }
  made.expected_count = {static_cast<int>(made.expected.size())};
  if (partitions) made.expected.insert(made.expected.end(), others.begin(), others.end());
  return made;
}
"""

    def constants(self) -> dict[str, object]:
        return {"partitions": self.options.algorithm == "partition"}

    def conflicts(self) -> Iterator[str]:
        if self.options.kept > 100:
            yield "--kept is a percentage, up to 100"
        yield from self.takes_no_operator()
        yield from self.keeps_its_type("items")
