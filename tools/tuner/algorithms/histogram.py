"""The histogram of samples that are bin indices."""

from collections.abc import Iterator

from tuner.call import Call, Option, size


class Histogram(Call):
    names = ("histogram",)
    policy = "histogram_policy"
    own_options = (
        Option("bins", 256, {"type": size, "help": "for a histogram (default: 256)"}, is_refused_elsewhere=False),
    )
    usual_input = "i32"
    usual_output = "i32"
    value = "bits % bins"
    source = """
auto with_call(auto f, const arrays& all, auto tuning) { return f(co::device::histogram, all.values, all.out, tuning); }

auto solve_serially(const std::vector<int>& offsets, auto make) {
  return bench::count_serially<long long>(offsets.back(), bins, make);
}
"""

    def conflicts(self) -> Iterator[str]:
        if self.input.is_float or self.output.is_float or self.output.bytes < 4:
            yield "samples are integers, and counts have 32 or 64 bits"
        if self.options.bins > 2 ** min(24, 8 * self.input.bytes - self.input.is_signed):
            yield "there are more --bins than the samples can name, or than 2^24"
