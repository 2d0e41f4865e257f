// A simulated Numba kernel's launch, and the GPU's instructions that it calls. retarget.py gives them these names.
#include <cohort/sim/cuda.hpp>
#include <cohort/sim/host.hpp>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

namespace sim = cohort::detail::sim;

namespace {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

// LLVM returns a number and a bit in two registers, as C++ does this.
struct flagged {
  uint64_t value, flag;
};

int dynamic_bytes;
thread_local sim::call_site place;

template <class T>
flagged compare_and_swap(T* address, T expected, T value) {
  const T before = sim::atomic_update(address, expected, [=](T old) { return old == expected ? value : old; });
  return {before, before == expected};
}

template <class T>
flagged match_all(unsigned mask, T value) {
  int all = 0;
  const unsigned lanes = __match_all_sync(mask, value, &all);
  return {lanes, all != 0};
}

// Numba lays out the values of a `print` as a struct.
template <class T>
T next_value(const char*& values) {
  values += -reinterpret_cast<std::uintptr_t>(values) % alignof(T);
  T value;
  std::memcpy(&value, values, sizeof value);
  values += sizeof value;
  return value;
}

}  // namespace

extern "C" {

void cohort_body(void* arguments);

[[gnu::visibility("default")]] const char* cohort_launch(const unsigned* extents, int dynamic_offset, int shared_bytes,
                                                         int cooperative, void* arguments) {
  sim::launch_shape shape{{}, {}, {}, std::size_t{0} + dynamic_offset + shared_bytes, cooperative != 0};
  for (int axis = 0; axis < 3; ++axis) {
    shape.grid[axis] = extents[axis];
    shape.block[axis] = extents[3 + axis];
    shape.cluster[axis] = extents[6 + axis];
  }
  dynamic_bytes = shared_bytes;
  static std::string report;
  report = sim::run(shape, nullptr, cohort_body, arguments);
  return report.c_str();
}

void cohort_raise(int number) {
  char message[32];
  std::snprintf(message, sizeof message, "exception %d", number);
  sim::fail(message);
}

// It comes just before each call that reads `place`.
void cohort_at(const char* file, int line) { place = {file != nullptr ? file : "an overload", line}; }

void* cohort_shared(int64_t offset) { return static_cast<char*>(sim::dynamic_shared()) + offset; }
int cohort_ptx_mov_u32_dynamic_smem_size() { return dynamic_bytes; }

#define COHORT_INDICES(name, variable)                                        \
  unsigned cohort_llvm_nvvm_read_ptx_sreg_##name##_x() { return variable.x; } \
  unsigned cohort_llvm_nvvm_read_ptx_sreg_##name##_y() { return variable.y; } \
  unsigned cohort_llvm_nvvm_read_ptx_sreg_##name##_z() { return variable.z; }

COHORT_INDICES(tid, threadIdx)
COHORT_INDICES(ntid, blockDim)
COHORT_INDICES(ctaid, blockIdx)
COHORT_INDICES(nctaid, gridDim)

int cohort_llvm_nvvm_read_ptx_sreg_warpsize() { return warpSize; }
int cohort_llvm_nvvm_read_ptx_sreg_laneid() { return sim::lane(); }
unsigned cohort_ptx_mov_u32_lanemask_lt() { return (1U << sim::lane()) - 1; }
unsigned cohort_ptx_activemask_b32() { return __activemask(place); }

void cohort_llvm_nvvm_barrier0() { __syncthreads(place); }
int cohort_llvm_nvvm_barrier0_popc(int predicate) { return __syncthreads_count(predicate, place); }
int cohort_llvm_nvvm_barrier0_and(int predicate) { return __syncthreads_and(predicate, place); }
int cohort_llvm_nvvm_barrier0_or(int predicate) { return __syncthreads_or(predicate, place); }
void cohort_llvm_nvvm_bar_warp_sync(unsigned mask) { __syncwarp(mask); }
void cohort_llvm_nvvm_membar_cta() { __threadfence_block(); }
void cohort_llvm_nvvm_membar_gl() { __threadfence(); }
void cohort_llvm_nvvm_membar_sys() { __threadfence_system(); }
void cohort_ptx_nanosleep_u32(unsigned nanoseconds) { __nanosleep(nanoseconds); }
float cohort_ptx_tanh_approx_f32(float x) { return tanhf(x); }

int64_t cudaCGGetIntrinsicHandle(int /*scope*/) { return 0; }

int cudaCGSynchronize(int64_t /*group*/, int /*flags*/) {
  sim::grid_arrive();
  sim::grid_wait();
  return 0;
}

// Numba shuffles whole warps only, and reads no flag.
flagged cohort_llvm_nvvm_shfl_sync_i32(unsigned mask, int mode, unsigned value, int lane, int /*limit*/) {
  switch (mode) {
    case 0: return {__shfl_sync(mask, value, lane), 0};
    case 1: return {__shfl_up_sync(mask, value, lane), 0};
    case 2: return {__shfl_down_sync(mask, value, lane), 0};
    default: return {__shfl_xor_sync(mask, value, lane), 0};
  }
}

// Only the lowest bit of `bit` is defined.
flagged cohort_llvm_nvvm_vote_sync(unsigned mask, int mode, int bit) {
  switch (mode) {
    case 0: return {0, __all_sync(mask, bit & 1) != 0};
    case 1: return {0, __any_sync(mask, bit & 1) != 0};
    case 2: return {0, __uni_sync(mask, bit & 1) != 0};
    default: return {__ballot_sync(mask, bit & 1), 0};
  }
}

#define COHORT_ATOMIC(name, T, result)                                                         \
  T cohort_##name(T* address, T value) {                                                       \
    return sim::atomic_update(address, value, [=]([[maybe_unused]] T old) { return result; }); \
  }

#define COHORT_INTEGERS(bits, Signed, Unsigned, increment, decrement)                                               \
  COHORT_ATOMIC(atomic_add_i##bits, Unsigned, old + value)                                                          \
  COHORT_ATOMIC(atomic_sub_i##bits, Unsigned, old - value)                                                          \
  COHORT_ATOMIC(atomic_and_i##bits, Unsigned, (old & value))                                                        \
  COHORT_ATOMIC(atomic_or_i##bits, Unsigned, old | value)                                                           \
  COHORT_ATOMIC(atomic_xor_i##bits, Unsigned, old ^ value)                                                          \
  COHORT_ATOMIC(atomic_xchg_i##bits, Unsigned, value)                                                               \
  COHORT_ATOMIC(atomic_min_i##bits, Signed, min(old, value))                                                        \
  COHORT_ATOMIC(atomic_max_i##bits, Signed, max(old, value))                                                        \
  COHORT_ATOMIC(atomic_umin_i##bits, Unsigned, min(old, value))                                                     \
  COHORT_ATOMIC(atomic_umax_i##bits, Unsigned, max(old, value))                                                     \
  COHORT_ATOMIC(increment, Unsigned, old >= value ? 0 : old + 1)                                                    \
  COHORT_ATOMIC(decrement, Unsigned, old == 0 || old > value ? value : old - 1)                                     \
  flagged cohort_atomic_cas_i##bits(Unsigned* address, Unsigned expected, Unsigned value) {                         \
    return compare_and_swap(address, expected, value);                                                              \
  }                                                                                                                 \
  unsigned cohort_llvm_nvvm_match_any_sync_i##bits(unsigned mask, Unsigned x) { return __match_any_sync(mask, x); } \
  flagged cohort_llvm_nvvm_match_all_sync_i##bits(unsigned mask, Unsigned x) { return match_all(mask, x); }

COHORT_INTEGERS(32, int32_t, uint32_t, llvm_nvvm_atomic_load_inc_32_p0i32, llvm_nvvm_atomic_load_dec_32_p0i32)
COHORT_INTEGERS(64, int64_t, uint64_t, numba_atomic_u64_inc, numba_atomic_u64_dec)

// Numba's minimum and maximum keep a NaN that is there, and never store one.
#define COHORT_FLOATS(bits, T)                                                         \
  COHORT_ATOMIC(llvm_nvvm_atomic_load_add_f##bits##_p0f##bits, T, old + value)         \
  COHORT_ATOMIC(numba_atomic_##T##_sub, T, old - value)                                \
  COHORT_ATOMIC(numba_atomic_##T##_min, T, value < old ? value : old)                  \
  COHORT_ATOMIC(numba_atomic_##T##_max, T, value > old ? value : old)                  \
  COHORT_ATOMIC(numba_atomic_##T##_nanmin, T, value < old || isnan(old) ? value : old) \
  COHORT_ATOMIC(numba_atomic_##T##_nanmax, T, value > old || isnan(old) ? value : old)

COHORT_FLOATS(32, float)
COHORT_FLOATS(64, double)

// Numba's formats are %s, %f, %d, %lld, %llu and %%.
int cohort_vprintf(const char* format, const char* values) {
  flockfile(stdout);
  for (; *format != '\0'; ++format) {
    if (*format != '%') {
      std::putchar(*format);
      continue;
    }
    const bool wide = *++format == 'l';
    if (wide) format += 2;
    switch (*format) {
      case 's': std::fputs(next_value<const char*>(values), stdout); break;
      case 'f': std::printf("%f", next_value<double>(values)); break;
      case 'd': std::printf("%lld", wide ? next_value<long long>(values) : next_value<int>(values)); break;
      case 'u': std::printf("%llu", next_value<unsigned long long>(values)); break;
      default: std::putchar('%');
    }
  }
  std::fflush(stdout);
  funlockfile(stdout);
  return 0;
}

}  // extern "C"
