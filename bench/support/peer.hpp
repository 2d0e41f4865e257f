// Times a device-wide call of either library, with its workspace allocated beforehand.
#pragma once

#include <cstddef>
#include <string>

#include <cohort/cohort.hpp>

#include "cuda_check.hpp"
#include "session.hpp"

namespace bench {

// Makes sure that a result is not left over from an earlier call.
template <class T>
void poison(cohort::buffer<T>& out) {
  check(cudaMemset(out.data(), 0xcd, out.size() * sizeof(T)));
}

// Also notes the call's workspace beside 1% of its input plus 64 KiB.
template <class Algorithm, class... Arguments>
double time_ours(const session& run, const std::string& name, std::size_t input_bytes, Algorithm algorithm,
                 Arguments&&... arguments) {
  cohort::buffer<char> memory(cohort::device::required_workspace(algorithm, arguments...));
  run.note(name, "workspace_bytes", static_cast<long long>(memory.size()), "bound",
           static_cast<long long>(input_bytes / 100 + 65536));
  return time_us([&] { algorithm(arguments..., cohort::workspace{memory.data(), memory.size()}); });
}

// `call(workspace, bytes)` follows CUB's convention: with a null workspace it only sets the size.
template <class Call>
double time_cub(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  cohort::buffer<char> memory(bytes + 1);
  return time_us([&] { check(call(memory.data(), bytes)); });
}

}  // namespace bench
