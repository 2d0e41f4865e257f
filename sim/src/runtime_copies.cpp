// The runtime API: copies, fills and symbols.
#include <cohort/sim/runtime/copies.hpp>
#include <cstring>

#include "memory.hpp"
#include "runtime.hpp"

namespace cohort::detail::sim {
namespace {

/// Whether rows can lie here. As with unified addressing on a GPU, what is called host memory may be any memory.
bool holds_rows(const void* first, std::size_t pitch, std::size_t width, std::size_t height, bool is_device) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(pitch, height - 1, &bytes) || __builtin_add_overflow(bytes, width, &bytes)) return false;
  if (const std::optional<location> place = locate(first)) return bytes <= place->bytes_left;
  return first != nullptr && (!is_device || is_static(first));
}

/// A copy that blocks also waits for the kernels before it.
cudaError_t then_wait(cudaError_t code) { return code != cudaSuccess ? code : wait_for_kernels(); }

cudaError_t check_symbol(symbol variable, std::size_t bytes, std::size_t offset, bool is_written) {
  if (!is_static(variable.address, is_written)) return refuse(cudaErrorInvalidSymbol);
  return require(variable.bytes == 0 || (offset <= variable.bytes && bytes <= variable.bytes - offset));
}

cudaError_t check_direction(cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  return require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
                 cudaErrorInvalidMemcpyDirection);
}

char* byte_of(symbol variable, std::size_t offset) {
  return static_cast<char*>(const_cast<void*>(variable.address)) + offset;
}

}  // namespace
}  // namespace cohort::detail::sim

inline namespace cohort_runtime {

using namespace cohort::detail::sim;

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  if (const cudaError_t code = check_stream(stream)) return code;
  if (kind > cudaMemcpyDefault) return refuse(cudaErrorInvalidMemcpyDirection);
  if (width == 0 || height == 0) return cudaSuccess;
  if (width > to_pitch || width > from_pitch) return refuse(cudaErrorInvalidPitchValue);
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (!holds_rows(to, to_pitch, width, height, to_device) ||
      !holds_rows(from, from_pitch, width, height, from_device)) {
    return refuse(cudaErrorInvalidValue);
  }
  for (std::size_t row = 0; row < height; ++row) {
    std::memmove(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, width);
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                         std::size_t height, cudaMemcpyKind kind) {
  return then_wait(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return then_wait(cudaMemcpyAsync(to, from, bytes, kind));
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int byte, std::size_t width, std::size_t height,
                              cudaStream_t stream) {
  if (const cudaError_t code = check_stream(stream)) return code;
  if (width == 0 || height == 0) return cudaSuccess;
  if ((height > 1 && width > pitch) || !holds_rows(to, pitch, width, height, true))
    return refuse(cudaErrorInvalidValue);
  for (std::size_t row = 0; row < height; ++row) std::memset(static_cast<char*>(to) + row * pitch, byte, width);
  return cudaSuccess;
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int byte, std::size_t width, std::size_t height) {
  return cudaMemset2DAsync(to, pitch, byte, width, height);
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, byte, bytes, 1, stream);
}

cudaError_t cudaMemset(void* to, int byte, std::size_t bytes) { return cudaMemsetAsync(to, byte, bytes); }

cudaError_t cudaMemcpyToSymbolAsync(symbol to, const void* from, std::size_t bytes, std::size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  if (const cudaError_t code = check_symbol(to, bytes, offset, true)) return code;
  if (const cudaError_t code = check_direction(kind, cudaMemcpyHostToDevice)) return code;
  return cudaMemcpyAsync(byte_of(to, offset), from, bytes, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(symbol to, const void* from, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  return then_wait(cudaMemcpyToSymbolAsync(to, from, bytes, offset, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, symbol from, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  if (const cudaError_t code = check_symbol(from, bytes, offset, false)) return code;
  if (const cudaError_t code = check_direction(kind, cudaMemcpyDeviceToHost)) return code;
  return cudaMemcpyAsync(to, byte_of(from, offset), bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, symbol from, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind) {
  return then_wait(cudaMemcpyFromSymbolAsync(to, from, bytes, offset, kind));
}

// From here on the variable's size is known to calls that have only its address.
cudaError_t cudaGetSymbolAddress(void** pointer, symbol variable) {
  if (const cudaError_t code = check_symbol(variable, 0, 0, false)) return code;
  if (variable.bytes != 0) adopt(variable.address, variable.bytes, memory_kind::symbol);
  return give(pointer, byte_of(variable, 0));
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, symbol variable) {
  if (const cudaError_t code = check_symbol(variable, 0, 0, false)) return code;
  return variable.bytes != 0 ? give(bytes, variable.bytes) : refuse(cudaErrorNotSupported);
}

}  // namespace cohort_runtime
