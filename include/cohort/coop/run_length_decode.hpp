// run_length_decode: each value repeated by its length, read a window at a time.
#pragma once

#include <cohort/coop/detail/arguments.hpp>
#include <cohort/coop/detail/counts.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/limit.hpp>
#include <cohort/core/options.hpp>
#include <cohort/group/lanes.hpp>
#include <cohort/target/memory.hpp>

namespace cohort {

/// A window of decoded items, and how far into its run each stands.
template <class T, int N>
struct decoded {
  items<T, N> values;
  items<int, N> offsets;
};

namespace detail {

// The runs of a group in shared memory. The last run that has items never ends, so no position leads outside the table.
template <class Group, class T, int Runs>
struct run_table {
  static constexpr int most = max_size<Group> * Runs;
  static constexpr size_t align = max_of(alignof(T), target::widest_access);
  static constexpr size_t values_at = round_up(most * sizeof(unsigned), align);
  static constexpr size_t version_at = round_up(values_at + most * sizeof(T), sizeof(unsigned));
  static constexpr size_t bytes = version_at + sizeof(unsigned);

  unsigned char* memory;

  COHORT_DEVICE unsigned* ends() const { return reinterpret_cast<unsigned*>(memory); }
  COHORT_DEVICE T* values() const { return reinterpret_cast<T*>(memory + values_at); }
  COHORT_DEVICE unsigned& version() const { return *reinterpret_cast<unsigned*>(memory + version_at); }

  // The first run that ends after `place`.
  COHORT_DEVICE int run_at(unsigned place) const {
    constexpr bool whole_tree = has_fixed_size<Group> && is_power_of_two(most);
    // Counting in bytes makes each step a load, a comparison and an addition.
    constexpr unsigned word = sizeof(unsigned);
    unsigned passed = 0;
    COHORT_UNROLL
    for (unsigned step = next_power_of_two(most) / 2 * word; step >= word; step /= 2) {
      if (!whole_tree && passed + step >= Group::size() * Runs * word) continue;
      if (*reinterpret_cast<const unsigned*>(memory + passed + (step - word)) <= place) passed += step;
    }
    return static_cast<int>(passed / word);
  }

  COHORT_DEVICE unsigned start_of(int run) const { return run > 0 ? ends()[run - 1] : 0; }
};

template <int N>
struct run_length_decode_function;

}  // namespace detail

/// The sequence that run_length_decode has prepared. It reads that call's scratch.
template <class Group, class T, int Runs, int N>
class run_decoder {
 public:
  /// The sum of the lengths.
  COHORT_DEVICE int size() const { return size_; }

  /// The number of items in a window.
  COHORT_DEVICE static int window_size() { return Group::size() * N; }

  /// The thread's blocked share of the window that begins at position `first`. Items from size() on are unspecified.
  template <detail::integer Position>
  COHORT_DEVICE decoded<T, N> window(Position first) const {
    detail::target::expect(detail::is_below(first, 1LL << 31),
                           "a window of run_length_decode begins outside [0, 2^31)");
    detail::target::expect(table_.version() == version_, "a later run_length_decode has taken this one's scratch");
    const unsigned own_first = static_cast<unsigned>(first) + static_cast<unsigned>(Group::rank() * N);
    auto result = detail::blank<decoded<T, N>>();

    // Unless a run is empty, each item lies in the last item's run or in the next.
    int run = table_.run_at(own_first);
    unsigned start = table_.start_of(run);
    unsigned end = table_.ends()[run];
    T value = table_.values()[run];
    bool met_empty_run = false;
    COHORT_UNROLL
    for (int i = 0; i < N; ++i) {
      const unsigned place = own_first + i;
      if (i > 0 && end <= place) {
        ++run;
        start = end, end = table_.ends()[run], value = table_.values()[run];
      }
      met_empty_run |= end <= place;
      result.values[i] = value;
      result.offsets[i] = static_cast<int>(place - start);
    }

    if (met_empty_run) {
      COHORT_UNROLL
      for (int i = 1; i < N; ++i) {
        run = table_.run_at(own_first + i);
        result.values[i] = table_.values()[run];
        result.offsets[i] = static_cast<int>(own_first + i - table_.start_of(run));
      }
    }
    return result;
  }

 private:
  friend detail::run_length_decode_function<N>;
  using table = detail::run_table<Group, T, Runs>;

  COHORT_DEVICE run_decoder(table runs, int size) : table_(runs), size_(size), version_(runs.version()) {}

  table table_;
  int size_;
  unsigned version_;
};

namespace detail {

template <int N>
struct run_length_decode_function {
  template <any_group Given, class Values, class Lengths, class... Options>
  COHORT_DEVICE auto operator()(Given /*group*/, const Values& values, const Lengths& given_lengths,
                                Options... options) const {
    accepts<kind::valid, kind::scratch>::check<Options...>();
    static_assert(integer<value_of<Lengths>>, "cohort: the lengths of runs are integers");
    using Group = within_block<Given>;
    using T = value_of<Values>;
    constexpr int runs = payload<Values>::size;
    constexpr scratch_size size = need<Group, Values>(1);
    const Group group;
    using table_type = run_table<Group, T, runs>;
    const table_type table{acquire_scratch<size.bytes, size.align, table_type>(group, options...)};

    const auto lengths = items_beside<long long, Values, integer<value_of<Lengths>>>(given_lengths);
    const auto own = valid_items(group.size() * runs, options...).from(group.rank() * runs);
    items<unsigned, runs> ends;
    unsigned own_total = 0;
    COHORT_UNROLL
    for (int i = 0; i < runs; ++i) {
      target::expect(!own.has(i) || is_below(lengths[i], 1LL << 31), "a run's length is outside [0, 2^31)");
      ends[i] = own_total += own.has(i) ? static_cast<unsigned>(lengths[i]) : 0;
    }
    const auto [before, total] = sum_counts(group, own_total, counts_in<Group>(table.memory, size.bytes));
    COHORT_UNROLL
    for (unsigned& end : ends) {
      end += before;
      target::expect(end < 1U << 31, "the lengths of the runs add up to 2^31 or more");
      if (end == total) end = ~0U;
    }

    target::write_wide(table.ends() + group.rank() * runs, ends);
    target::write_wide(table.values() + group.rank() * runs, blocked_items(values));
    if (group.rank() == 0) ++table.version();
    group.sync();
    return run_decoder<Group, T, runs, N>{table, static_cast<int>(total)};
  }

  template <class Group, class Values, class...>
  COHORT_ANYWHERE static constexpr scratch_size need(size_t /*blocks*/) {
    using table = run_table<Group, value_of<Values>, payload<Values>::size>;
    return then_counts<Group>({table::bytes, table::align});
  }
};

template <int N>
struct decode_with_window : type_is<run_length_decode_function<max_of(N, 1)>> {
  static_assert(N > 0, "cohort: a window of run_length_decode needs at least one item per thread");
};

}  // namespace detail

/// run_length_decode<N>(group, values, lengths, options...) gives a run_decoder for the sequence in which values[i]
/// stands lengths[i] times. Its windows have N items a thread. A length may be zero.
template <int N>
COHORT_OBJECT typename detail::decode_with_window<N>::type run_length_decode{};

}  // namespace cohort
