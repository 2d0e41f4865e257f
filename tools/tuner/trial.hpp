// The call being tuned, whose call.hpp is written by call.py, and the list of the policies that compete for it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>

#include <cohort/cohort.hpp>

#include "call.hpp"

namespace tuner {

struct candidate {
  std::size_t (*workspace)(const arrays&);
  void (*run)(const arrays&, co::workspace);
};

inline std::map<int, candidate> candidates;

template <class Selector>
bool enter(int number) {
  candidates[number] = {[](const arrays& all) {
                          const auto ask = [](const auto&... call) { return co::device::required_workspace(call...); };
                          return with_call(ask, all, co::tune{Selector{}});
                        },
                        [](const arrays& all, co::workspace memory) {
                          const auto run = [&](const auto& algorithm, const auto&... call) {
                            algorithm(call..., memory);
                          };
                          with_call(run, all, co::tune{Selector{}});
                        }};
  return true;
}

}  // namespace tuner
