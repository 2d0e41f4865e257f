// How generated source shows its kernels to the library.
#pragma once

#if !defined(__CUDACC_RTC__)
#include <utility>
#endif

#include <cohort/kernel/launch/entry.hpp>

#include <jit/layout.hpp>

namespace cohort::detail::capi {

// All zero for a kernel that has no policy.
template <class Entry>
constexpr fact_list list_facts() {
  fact_list list{};
  if constexpr (requires { typename Entry::call; }) {
    auto facts = Entry::facts(COHORT_ARCH);
    list = {facts.shared_bytes, facts.accumulator_bytes, facts.input_bytes, facts.output_bytes, facts.offset_bytes};
    int next = size_facts;
    for_each_field(fields{}, facts.policy, [&](const char* /*name*/, size_t value) { list[next++] = value; });
  }
  return list;
}

#if defined(__CUDACC_RTC__)

// NVRTC reports this variable's mangled name, which spells out the numbers. So they are known without a GPU.
template <size_t... Facts>
__device__ char named_after;

#else

template <class... Parameters>
void unpack(void (*kernel)(Parameters...), void** arguments) {
  [&]<size_t... I>(std::index_sequence<I...>) {
    kernel(*static_cast<const Parameters*>(arguments[I])...);
  }(std::index_sequence_for<Parameters...>{});
}

template <class Entry>
constexpr simulated_kernel exported{[](void* arguments) { unpack(Entry::kernel(), static_cast<void**>(arguments)); },
                                    list_facts<Entry>()};

#endif

}  // namespace cohort::detail::capi
