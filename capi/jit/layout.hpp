// The parts of a kernel's argument that the library fills in without knowing the kernel's types.
#pragma once

#include <cohort/core/items.hpp>
#include <cohort/core/traits.hpp>

namespace cohort::detail::capi {

inline constexpr size_t largest_item = 512;

// Every recipe is padded to this size. Its empty operator comes first, and then any initial value, or else
// a variance's ddof, and any value for empty segments. Each takes a multiple of 8 bytes. Last comes the address that a
// shard's recipes take.
inline constexpr size_t init_at = 8;
inline constexpr size_t recipe_bytes = init_at + largest_item + 24;

// Where means go, and where their counts come from: the segments' begins and ends, or else the one size of them all.
struct mean_place {
  void* out = nullptr;
  const void* begins = nullptr;
  const void* ends = nullptr;
  index segment_size = 0;
  index columns = 1;
  index segments = 0;  // in each batch, if there are batches
  index first = 0;
};

struct step_range {
  double low, high, step;
  double bins_per_unit;
};

// The fields of a custom type are compared with an operator's only if there are at most this many.
inline constexpr int most_fields = 32;

// A kernel's facts travel as numbers: five sizes, and then the fields of its policy.
inline constexpr int size_facts = 5;
inline constexpr int most_facts = 13;
using fact_list = items<size_t, most_facts>;

// What a library for the simulator exports for each kernel. The body takes an array of the arguments' addresses.
struct simulated_kernel {
  void (*body)(void*);
  fact_list facts;
};

}  // namespace cohort::detail::capi
