// The entry point of a sharded algorithm in C++, and the terms that its types and options give.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <cohort/device/launcher.hpp>
#include <cohort/device/recipes.hpp>
#include <cohort/sharded/peers.hpp>

namespace cohort::detail {

template <class T>
std::string name_of_type() {
  if constexpr (is_same<T, bool>) {
    return "bool";
  } else if constexpr (integer<T>) {
    return (signed_integer<T> ? "int" : "uint") + std::to_string(8 * sizeof(T));
  } else if constexpr (floating<T>) {
    return (half_float<T> && !is_same<T, __half> ? "bfloat" : "float") + std::to_string(8 * sizeof(T));
  } else {
    return "a type of " + std::to_string(sizeof(T)) + " bytes";
  }
}

// Only numbers can be compared: another type may have padding, or hold an address.
template <class T>
std::string text_of([[maybe_unused]] const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    std::array<char, 64> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), +value).ptr};
  } else if constexpr (is_same<T, __half>) {
    return text_of(__half2float(value));
  } else if constexpr (half_float<T>) {
    return text_of(__bfloat162float(value));
  } else {
    return "it";
  }
}

template <class Op>
constexpr std::string_view name_of_operator() {
  constexpr std::pair<bool, std::string_view> names[]{
      {is_same<Op, plus_operator>, "plus"},        {is_same<Op, multiplies_operator>, "multiplies"},
      {is_same<Op, minimum_operator>, "minimum"},  {is_same<Op, maximum_operator>, "maximum"},
      {is_same<Op, bit_and_operator>, "bit_and"},  {is_same<Op, bit_or_operator>, "bit_or"},
      {is_same<Op, bit_xor_operator>, "bit_xor"},  {is_same<Op, mean_operator>, "mean"},
      {is_same<Op, variance>, "variance"},         {is_same<Op, standard_deviation>, "standard_deviation"},
      {is_same<Op, log_sum_operator>, "logsumexp"}};
  for (const auto& [is_it, name] : names) {
    if (is_it) return name;
  }
  return "its own";
}

template <class Op>
void state_operator(peers& ranks, [[maybe_unused]] const Op& op) {
  ranks.state("the operator", name_of_operator<Op>());
  if constexpr (std::is_base_of_v<variance, Op>) ranks.state("ddof", text_of(op.ddof));
}

template <class Iterator>
void state_type(peers& ranks, std::string_view term, const view<Iterator>& /*array*/) {
  if (ranks.agrees()) ranks.state(term, name_of_type<known_value<Iterator, double>>());
}

template <class Option>
void state_option([[maybe_unused]] peers& ranks, [[maybe_unused]] std::string_view name,
                  [[maybe_unused]] const Option& option) {
  if constexpr (requires { option.value; }) {
    ranks.state(name, text_of(option.value));
  } else if constexpr (requires { option.array; }) {
    state_type(ranks, name, option.array);
  } else if constexpr (is_same<kind_of<Option>, kind::even>) {
    ranks.state(name, text_of(option.low), " to ", text_of(option.high));
  } else if constexpr (is_same<Option, key_bits>) {
    ranks.state(name, option.begin, " to ", option.end);
  } else if constexpr (is_given<Option>) {
    ranks.state(name, "it");
  }
}

template <class... Options>
void state_options(peers& ranks, const Options&... options) {
  if (!ranks.agrees()) return;
  state_option(ranks, "co::checked", get_option<kind::checked>(options...));
  state_option(ranks, "co::reproducible", get_option<kind::reproducible>(options...));
  state_option(ranks, "co::reverse", get_option<kind::reverse>(options...));
  state_option(ranks, "co::init", get_option<kind::init>(options...));
  state_option(ranks, "co::if_empty", get_option<kind::if_empty>(options...));
  state_option(ranks, "co::fill", get_option<kind::fill>(options...));
  state_option(ranks, "co::weights", get_option<kind::weights>(options...));
  state_option(ranks, "co::where", get_option<kind::where>(options...));
  state_option(ranks, "co::even", get_option<kind::even>(options...));
  state_option(ranks, "co::edges", get_option<kind::edges>(options...));
  state_option(ranks, "co::key_bits", get_option<kind::key_bits>(options...));
  if constexpr (has_option<kind::columns, Options...>) ranks.state("the number of columns", columns_in(options...));
  if constexpr (has_option<kind::accumulate, Options...>)
    ranks.state("co::accumulate", name_of_type<accumulate_type<absent, Options...>>());
}

// Engines move plain memory.
template <class Array>
auto plain_view(Array& array) {
  const auto all = writable_view(array);
  using Iterator = decltype(all.begin());
  static_assert(is_plain_pointer<Iterator>, "cohort: the output of a sharded call lies in plain memory");
  if constexpr (is_plain_pointer<Iterator>) {
    return all;
  } else {
    return view<output_at<Iterator, int>*>{nullptr, 0};  // This draws no further errors.
  }
}

template <class T>
plain_output plain_output_of(const view<T*>& out) {
  return {out.begin(), static_cast<index>(out.size()), sizeof(T), alignof(T)};
}

// Algorithm has a `name`, says whether it `waits`, and has `run(launcher, ranks, arguments...)`.
template <class Algorithm>
struct sharded_algorithm {
  template <class First, class... Rest>
    requires(!std::is_base_of_v<sharded::communicator, bare<First>>)
  void operator()(First&& /*first*/, Rest&&... /*rest*/) const {
    static_assert(sizeof(First) == 0,
                  "cohort: a sharded call takes a communicator first, such as co::mpi{MPI_COMM_WORLD}");
  }

  template <class... Arguments>
  void operator()(const sharded::communicator& engine, Arguments&&... arguments) const {
    constexpr bool checked = has_option<kind::checked, bare<Arguments>...>;
    const linked_machine machine{Algorithm::name, stream_among(arguments...)};
    peers ranks{Algorithm::name, engine, machine.queue, checked || Algorithm::waits};
    if ((checked || ranks.agrees()) && target::is_capturing(machine.queue))
      fail(Algorithm::name, "this call waits, so it cannot be captured in a graph");

    const std::size_t allowance = allowance_among(arguments...);
    std::optional<temporary> memory;
    ranks.agree_after(machine, [&] {
      const std::size_t bytes = rehearse<Algorithm>(allowance, ranks, arguments...);
      memory.emplace(Algorithm::name, bytes, machine.queue, get_option<kind::workspace>(arguments...));
      refuse_any_in_workspace(Algorithm::name, memory->get(), bytes, arguments...);
    });
    basic_launcher launcher{machine, memory->get(), checked, allowance};
    Algorithm::run(launcher, ranks, arguments...);
  }
};

}  // namespace cohort::detail

namespace cohort::sharded {

/// The bytes of co::workspace that `algorithm` needs on this rank for these arguments. It exchanges nothing.
template <class Algorithm, class... Arguments>
std::size_t required_workspace(detail::sharded_algorithm<Algorithm> /*algorithm*/, const communicator& engine,
                               Arguments&&... arguments) {
  detail::peers ranks{Algorithm::name, engine, nullptr, false};
  return detail::workspace_size(detail::rehearse<Algorithm>(detail::any_workspace, ranks, arguments...));
}

/// Takes the place of this rank's next checked call, which then fails on the other ranks and names the cause.
inline void withdraw(const communicator& engine, std::string_view cause, on stream = on{nullptr}) {
  const detail::linked_machine machine{"withdraw", stream.stream};
  detail::peers{machine.name, engine, stream.stream, true}.withdraw(machine, cause);
}

}  // namespace cohort::sharded
