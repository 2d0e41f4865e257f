// The entry point of a sharded algorithm in C++, and the terms that its types and options give.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <cohort/device/launcher.hpp>
#include <cohort/device/recipes.hpp>
#include <cohort/sharded/peers.hpp>

namespace cohort::detail {

template <class T>
std::string name_of_type() {
  const std::string bits = std::to_string(8 * sizeof(T));
  if constexpr (is_same<T, bool>) return "bool";
  if constexpr (integer<T>) return (signed_integer<T> ? "int" : "uint") + bits;
  if constexpr (floating<T>) return (half_float<T> && !is_same<T, __half> ? "bfloat" : "float") + bits;
  return "a type of " + std::to_string(sizeof(T)) + " bytes";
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

template <class Iterator>
void state_type(peers& ranks, std::string_view term, const view<Iterator>& /*array*/) {
  if (ranks.agrees()) ranks.state(term, name_of_type<known_value<Iterator, double>>());
}

template <class... Options>
void state_options(peers& ranks, const Options&... options) {
  if (!ranks.agrees()) return;
  const auto state_flag = [&]<class Kind>(std::string_view name, Kind /*kind*/) {
    if constexpr (has_option<Kind, Options...>) ranks.state(name, "it");
  };
  state_flag("co::checked", kind::checked{});
  state_flag("co::reproducible", kind::reproducible{});
  state_flag("co::reverse", kind::reverse{});
  state_flag("co::init", kind::init{});
  state_flag("co::if_empty", kind::if_empty{});
  state_flag("co::weights", kind::weights{});
  state_flag("co::where", kind::where{});
  state_flag("co::even", kind::even{});
  state_flag("co::edges", kind::edges{});
  if constexpr (has_option<kind::columns, Options...>) ranks.state("the number of columns", columns_in(options...));
  if constexpr (has_option<kind::accumulate, Options...>)
    ranks.state("co::accumulate", name_of_type<accumulate_type<absent, Options...>>());
}

// Engines move plain memory.
template <class Array>
auto plain_view(Array& array) {
  const auto all = writable_view(array);
  static_assert(is_plain_pointer<decltype(all.begin())>, "cohort: the output of a sharded call lies in plain memory");
  return all;
}

template <class T>
plain_output plain_output_of(const view<T*>& out) {
  return {out.begin(), static_cast<index>(out.size()), sizeof(T), alignof(T)};
}

// Algorithm has a `name`, says whether it `waits`, and has `run(launcher, ranks, arguments...)`.
template <class Algorithm>
struct sharded_algorithm {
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
