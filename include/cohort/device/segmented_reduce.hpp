// co::device::segmented_reduce.
#pragma once

#include <cstddef>
#include <string_view>

#include <cohort/device/call.hpp>
#include <cohort/device/segments.hpp>
#include <cohort/kernel/segmented_reduce.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

namespace cohort {
namespace detail {

struct default_segmented_reduce_selector {
  constexpr segmented_reduce_policy operator()(problem p) const { return default_segmented_reduce_policy(p); }
};

template <class Selector, class Call>
class segmented_reduce_job {
 public:
  segmented_reduce_job(std::string_view name, const Call& call) : name_(name), call_(call) {
    if (call.list.segments == 0) return;
    kernel_ = inspect<segmented_reduce_policy, Selector>(name, segmented_reduce_kernel<Selector, Call>);
    const int tile_items = kernel_.policy.block_threads * kernel_.policy.items_per_thread;
    chunks_ = count_chunks(call.list.items + call.list.segments, tile_items,
                           tile_alignment(Call::describe(kernel_.arch).input_bytes, tile_items),
                           kernel_.policy.tiles_per_block, kernel_.blocks_to_fill);
  }

  [[nodiscard]] std::size_t workspace_bytes() const {
    return chunks_ <= 1 ? 0 : static_cast<std::size_t>(chunks_) * sizeof(chunk_ends<typename Call::types::planned>);
  }

  void validate(target::stream queue) const { validate_offsets(name_, call_.list, queue); }

  void run(void* workspace, target::stream queue) const {
    if (chunks_ == 0) return;
    Call call = call_;
    call.ends = workspace;
    start(name_, {chunks_, kernel_.policy.block_threads, queue}, segmented_reduce_kernel<Selector, Call>, call);
    if (chunks_ == 1) return;
    start(name_, {1, seam_threads<Call>, queue, kernel_.arch >= 90}, segmented_seams_kernel<Call>, call,
          static_cast<int>(chunks_ - 1));
  }

 private:
  std::string_view name_;
  Call call_;
  tuned_kernel<segmented_reduce_policy> kernel_{};
  index chunks_ = 0;
};

struct segmented_reduce_algorithm {
  static constexpr std::string_view name = "segmented_reduce";

  template <class Values, class Segments, class Out, class Op, class... Options>
  static auto prepare(const Values& values_array, const Segments& segments, Out& out_array, Op op, Options... options) {
    accepts<kind::init, kind::accumulate, kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
    const auto values = input_view(values_array);
    const auto offsets = input_view(segments);
    const auto out = writable_view(out_array);
    using Call = segmented_reduce_call<decltype(values.begin()), decltype(offsets.begin()), decltype(out.begin()), Op,
                                       option_type<kind::init, Options...>, accumulate_type<absent, Options...>>;
    static_assert(has_option<kind::init, Options...> || has_identity<Op, typename Call::types::planned>,
                  "cohort: the input may be empty, so a reduce needs co::init or an operator with an identity");

    const auto list = list_segments(name, offsets, size_of(values, name, "the size of values"));
    if (size_of(out, name, "the size of out") != list.segments) {
      fail(name, "out has ", out.size(), " items, but ", offsets.size(), " offsets make ", list.segments, " segments");
    }
    refuse_overlap(name, values, "values", out);
    refuse_overlap(name, offsets, "offsets", out);
    return segmented_reduce_job<selector_type<default_segmented_reduce_selector, Options...>, Call>{
        name, {values.begin(), list, out.begin(), op, get_option<kind::init>(options...), nullptr}};
  }
};

}  // namespace detail

namespace device {

/// segmented_reduce(values, offsets, out, op, options...) writes the fold of values[offsets[s], offsets[s + 1]) to
/// out[s], with its operands in order.
inline constexpr detail::device_algorithm<detail::segmented_reduce_algorithm> segmented_reduce{};

}  // namespace device
}  // namespace cohort
