// Makes a test of each cell in the program's sample, which plays trials of growing size.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>

#include "matrix/runner.hpp"
#include "matrix/trial.hpp"
#include "stress/placed.hpp"
#include "stress/rounds.hpp"

namespace matrix {
namespace {

std::string name_of(const cell& each) {
  constexpr const char* ops[]{"_plus", "_multiplies", "_minimum", "_maximum",  "_and",       "_or",
                              "_xor",  "_own",        "_mean",    "_variance", "_deviation", "_logsumexp",
                              "",      "_indices",    "_even",    "_edges"};
  constexpr const char* kinds[]{"_bool", "_int", "_uint", "_float", "_bfloat", "_record"};
  constexpr const char* forms[]{"", "_offsets", "_long_offsets", "_fixed_size", "_bounds", "_runs", "_grouped"};
  const auto word = [](const auto& words, auto which) { return std::string{words[static_cast<int>(which)]}; };
  const auto type_name = [&](type of) { return word(kinds, of.kind) + std::to_string(8 * of.bytes); };
  const bool has_flags = each.has_where || (each.filters() && each.op != op::own);
  return word(call_names, each.call) + word(ops, each.op) + type_name(each.type) + word(forms, each.form) +
         (has_flags ? "_flags" : "") + (has_flags || each.form == form::runs ? type_name(each.key) : "") +
         (each.has_indices ? "_indices" : "") +
         (each.has_indices || each.form == form::grouped ? type_name(each.pick) : "") +
         (each.has_weights ? "_weights" + type_name(each.weight) : "") +
         (each.call == call::scatter_reduce ? "_ids" + type_name(each.id) : "") +
         (each.has_if_empty ? "_if_empty" : "") + (each.has_own_equal ? "_equal" : "") +
         (each.has_long_count ? "_long_count" : "") + (each.reverse ? "_reverse" : "") +
         (each.has_columns ? "_columns" : "") + (each.has_init ? "_init" : "") + (each.widens ? "_wide" : "") +
         (each.is_reproducible ? "_reproducible" : "") + (each.has_key_bits ? "_key_bits" : "") +
         (each.value_bytes > 0 ? "_values" + std::to_string(8 * each.value_bytes) : "");
}

// An array in device memory.
struct on_device {
  std::size_t count;
  stress::placed<unsigned char> bytes;

  on_device(random& source, const array& items)
      : count(items.size()), bytes(source, items.bytes, items.of.word_bytes) {}

  cohort_input input() { return {bytes.view().begin(), count}; }
  cohort_output output() { return {bytes.view().begin(), count}; }
};

trial draw(const cell& each, random& source, std::int64_t items) {
  if (each.orders_keys()) return draw_order(each, source, items);
  if (each.filters()) return draw_selection(each, source, items);
  if (each.lists_runs()) return draw_list_of_runs(each, source, items);
  if (each.call == call::group_by) return draw_groups(each, source, items);
  if (each.call == call::histogram) return draw_histogram(each, source, items);
  if (each.is_gather) return draw_gather(each, source, items);
  return (each.call == call::adjacent_difference ? draw_differences : draw_fold)(each, source, items);
}

// Keys and selected items must keep their bits. In a computed result, any NaN does for another, and either zero.
void compare(const char* output, const on_device& written, const array& expected, bool by_bits,
             double relative_error = 0, double absolute_error = 0) {
  array found{expected.of, 0};
  found.bytes = written.bytes.to_host();
  if (found.bytes == expected.bytes) return;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (by_bits ? found.raw(i) == expected.raw(i) : is_same_value(found[i], expected[i])) continue;
    const double wanted = expected[i].real, room = relative_error * std::abs(wanted) + absolute_error;
    if (std::isfinite(wanted) && std::abs(found[i].real - wanted) < room) continue;
    FAIL() << "item " << i << " of " << found.size() << " in the " << output << " is " << text_of(found.of, found[i])
           << ", not " << text_of(found.of, expected[i]);
  }
}

void play(const runner& subject, random& source, std::int64_t items) {
  const cell& each = subject.cell;
  trial made = draw(each, source, items);
  const bool varies_truth = subject.takes_any_byte_as_true && !each.orders_keys();
  const auto is_varied = [&](const array& input) { return varies_truth && input.of.kind == kind::boolean; };
  for (array* input : {&made.values, &made.keys}) {
    if (!is_varied(*input)) continue;
    for (unsigned char& byte : input->bytes) byte *= static_cast<unsigned char>(between(source, 1, 255));
  }
  on_device values{source, made.values}, offsets{source, made.offsets}, ends{source, made.ends};
  on_device edges{source, made.edges}, other_keys{source, made.other_keys};
  on_device carried{source, made.carried}, other_carried{source, made.other_carried};
  on_device separate{source, {made.expected.of, made.expected.size()}};
  on_device second_separate{source, {made.second_expected.of, made.second_expected.size()}};
  on_device keys{source, made.keys}, count{source, {made.expected_count.of, made.expected_count.size()}};
  on_device indices{source, made.indices}, order{source, made.order}, ids{source, made.ids};
  on_device weights{source, made.weights};
  on_device& out = made.is_in_place ? values : separate;
  on_device& second_out = made.is_second_in_place ? carried : second_separate;

  arguments given{
      {},     made.columns,   other_keys.input(), carried.input(), other_carried.input(), second_out.output(),
      made.k, made.first_bit, made.end_bit,       keys.input(),    count.output()};
  given.values = values.input();
  given.out = out.output();
  if (offsets.count > 0) given.offsets = offsets.input();
  if (ends.count > 0) given.ends = ends.input();
  if (each.op == op::edges) given.edges = edges.input();
  if (each.op == op::even) given.range = made.edges.bytes.data();
  if (each.has_init) given.init = made.init.bytes.data();
  given.indices = indices.input();
  given.order = order.input();
  given.ids = ids.input();
  given.weights = weights.input();
  given.if_empty = made.if_empty.bytes.data();
  given.ddof = made.ddof;
  given.segment_size = made.segment_size;
  SCOPED_TRACE(testing::Message{} << values.count << " values in " << made.columns << " columns, and k = " << made.k
                                  << ", with " << keys.count << " keys or flags");
  subject.run(given);

  compare("output", out, made.expected, each.orders_keys() || (each.filters() && !is_varied(made.values)),
          made.relative_error, made.absolute_error);
  compare("second output", second_out, made.second_expected, !is_varied(made.second_expected));
  compare("count", count, made.expected_count, true);
  compare("keys or flags", keys, made.keys, true);
  if (!made.is_in_place) compare("input", values, made.values, true);
}

const char* suite_of(const cell& each) {
  if (each.is_gather) return "Gather";
  return each.is_selection() ? "Selection" : "Matrix";
}

class cell_test : public testing::Test {
 public:
  cell_test(runner subject, std::size_t number) : subject_(std::move(subject)), number_(number) {}

  void TestBody() override {
    const int most_bits = static_cast<int>(stress::setting("COHORT_MATRIX_BITS").value_or(usual_bits));
    random source{chosen_sample().seed << 32 | number_};
    for (const int bits : {2, 5, 9, 12, 14, 15, 16, 17, 19, most_row_bits}) {
      if (bits > most_bits || HasFailure()) break;
      play(subject_, source, between(source, bits == 2 ? 0 : 1 << (bits - 1), 1 << bits));
    }
  }

 private:
  static constexpr int usual_bits = support::on_simulator ? 16 : most_row_bits;

  runner subject_;
  std::size_t number_;
};

}  // namespace
}  // namespace matrix

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  for (std::size_t i = 0; i < matrix::runners().size(); ++i) {
    const matrix::runner& subject = matrix::runners()[i];
    testing::RegisterTest(matrix::suite_of(subject.cell),
                          (matrix::name_of(subject.cell) + "/" + std::to_string(i)).c_str(), nullptr, nullptr, __FILE__,
                          __LINE__, [=]() -> testing::Test* { return new matrix::cell_test{subject, i}; });
  }
  return RUN_ALL_TESTS();
}
