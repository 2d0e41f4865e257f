"""The calls on runs of equal keys. The segments' lengths are those of the runs."""

import argparse
from collections.abc import Iterator

from tuner.call import TYPES, VALUE_BYTES, Call, ItemType, Option


class Runs(Call):
    """The input is the keys. `second` is the type of the lengths, or of the values that are folded."""

    policy = "select_policy"
    poses = True
    usual_input = "i32"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) {
  if constexpr (folds) {
    return f(co::device::reduce_by_key, all.values, all.carried, all.out, all.second_out, all.count, op, tuning);
  } else if constexpr (gives_lengths) {
    return f(co::device::run_length_encode, all.values, all.out, all.second_out, all.count, tuning);
  } else {
    return f(co::device::unique, all.values, all.out, all.count, tuning);
  }
}

instance pose(const auto& offsets) {
  instance made{.values = keys_of_runs<input>(offsets)};
  const bench::small_number<second> number;
  for (int i = 0; folds && i < offsets.back(); ++i) made.carried.push_back(number(bench::hash(i)));
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const int begin = offsets[s], end = offsets[s + 1];
    if (begin == end) continue;
    made.expected.push_back(made.values[begin]);
    if (gives_lengths) made.second_expected.push_back(static_cast<second>(end - begin));
    if (!folds) continue;
    const auto values = made.carried.begin();
    made.second_expected.push_back(std::accumulate(values + begin + 1, values + end, values[begin], op));
  }
  made.expected_count = {static_cast<int>(made.expected.size())};
  return made;
}
"""
    folds = False
    gives_lengths = False

    def constants(self) -> dict[str, object]:
        return {"folds": self.folds, "gives_lengths": self.gives_lengths}

    def conflicts(self) -> Iterator[str]:
        if self.options.bounds:
            yield f"{self.options.algorithm} takes no --bounds"
        if not self.folds:
            yield from self.takes_no_operator()
        yield from self.keeps_its_type("keys")


class Unique(Runs):
    segmented_names = ("unique",)


class RunLengthEncode(Runs):
    segmented_names = ("run_length_encode",)
    gives_lengths = True

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.second = TYPES[options.offset_type].spelling


class ReduceByKey(Runs):
    segmented_names = ("reduce_by_key",)
    own_options = (VALUE_BYTES, Option("float_values", False, {"action": "store_true", "help": "for reduce_by_key"}))
    folds = True

    def __init__(self, options: argparse.Namespace):
        super().__init__(options)
        self.value_type = TYPES.get(f"{'f' if options.float_values else 'i'}{8 * options.value_bytes}", TYPES["i32"])
        self.second = self.value_type.spelling

    def folded_types(self) -> tuple[ItemType, ...]:
        return (self.value_type,)

    def conflicts(self) -> Iterator[str]:
        if self.options.value_bytes not in ((4, 8) if self.options.float_values else (1, 2, 4, 8)):
            yield "the values are integers of up to 8 bytes, or floats of 4 or 8"
        yield from super().conflicts()
