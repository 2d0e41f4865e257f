#include "mock_driver.hpp"

#include <cuda.h>

#include <elf.h>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <list>
#include <string>
#include <string_view>
#include <utility>

#include <src/driver.hpp>

namespace {

namespace ours = cohort::detail::capi::cuda;

static_assert(ours::success == CUDA_SUCCESS && ours::out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(ours::stub_library == CUDA_ERROR_STUB_LIBRARY && ours::no_device == CUDA_ERROR_NO_DEVICE);
static_assert(ours::capture_implicit == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
static_assert(ours::capture_relaxed == CU_STREAM_CAPTURE_MODE_RELAXED);
static_assert(ours::stream_non_blocking == CU_STREAM_NON_BLOCKING);
static_assert(ours::launch_cooperative == CU_LAUNCH_ATTRIBUTE_COOPERATIVE);
static_assert(sizeof(ours::pool_properties) == sizeof(CUmemPoolProps));
static_assert(sizeof(ours::launch_flag) == sizeof(CUlaunchAttribute));
static_assert(sizeof(ours::launch_config) == sizeof(CUlaunchConfig));

constexpr int multiprocessors = 132, resident_threads = 1024;

struct kernel {
  std::string name;
  int arch;
  bool is_ptx;
  int most_shared_bytes = 48 * 1024;
};

std::list<kernel> kernels;
CUdevice current = 0;

CUresult valid_if(bool holds) { return holds ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
bool has_context() { return mock::driver().pushed_contexts > 0; }
int most_shared_bytes(CUdevice device) { return (mock::architectures[device] == 75 ? 64 : 163) * 1024; }

bool has_pools(CUdevice device) { return device != mock::gpu_without_pools; }

int setting(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : otherwise;
}

// The result of a call that the driver holds to be potentially unsafe during a capture.
CUresult unsafe_call(CUresult otherwise = CUDA_SUCCESS) {
  mock::state& driver = mock::driver();
  if (driver.capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return otherwise;
  if (!driver.another_captures && !driver.is_capturing) return otherwise;
  driver.capture_is_ruined = true;
  return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

CUresult allocate(CUdeviceptr* address, size_t bytes) {
  if (mock::driver().is_full) return CUDA_ERROR_OUT_OF_MEMORY;
  if (const CUresult refusal = unsafe_call(valid_if(has_context()))) return refusal;
  void* memory = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  mock::driver().allocations[memory] = bytes;
  return *address = reinterpret_cast<CUdeviceptr>(memory), CUDA_SUCCESS;
}

CUresult release(void* memory) {
  if (const CUresult refusal = unsafe_call(valid_if(mock::driver().allocations.contains(memory)))) return refusal;
  mock::driver().allocations.erase(memory);
  std::free(memory);
  return CUDA_SUCCESS;
}

bool is_cubin(const char* image) { return std::memcmp(image, ELFMAG, SELFMAG) == 0; }

// 0 for what is neither a cubin nor PTX.
int arch_of(const char* image) {
  if (is_cubin(image)) return static_cast<int>(reinterpret_cast<const Elf64_Ehdr*>(image)->e_flags >> 8 & 0xFF);
  constexpr std::string_view directive = "\n.target sm_";
  const char* found = std::strstr(image, directive.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  return found != nullptr ? std::stoi(std::string{found + directive.size(), 4}) : 0;
}

bool has_section(const char* image, std::string_view name) {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(image);
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(image + header->e_shoff);
  for (int i = 0; i < header->e_shnum; ++i) {
    if (image + sections[header->e_shstrndx].sh_offset + sections[i].sh_name == name) return true;
  }
  return false;
}

}  // namespace

mock::state& mock::driver() {
  static state instance;
  return instance;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
CUresult cuInit(unsigned flags) { return static_cast<CUresult>(setting("MOCK_INIT_RESULT", valid_if(flags == 0))); }
CUresult cuDriverGetVersion(int* version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char** text) { return *text = "the mock refuses", CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) {
  return *count = setting("MOCK_GPUS", std::size(mock::architectures)), CUDA_SUCCESS;
}
CUresult cuDeviceGet(CUdevice* device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR            ? mock::architectures[device] / 10
           : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR          ? mock::architectures[device] % 10
           : which == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? most_shared_bytes(device)
           : which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT              ? multiprocessors
           : which == CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED            ? int{has_pools(device)}
                                                                            : -1;
  return valid_if(*value >= 0);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return *context = reinterpret_cast<CUcontext>(std::size_t{1} + device), unsafe_call();
}

CUresult cuCtxPushCurrent(CUcontext context) {
  current = static_cast<CUdevice>(reinterpret_cast<std::size_t>(context) - 1);
  return ++mock::driver().pushed_contexts, CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext*) { return valid_if(mock::driver().pushed_contexts-- > 0); }
CUresult cuCtxGetDevice(CUdevice* device) { return *device = current, valid_if(has_context()); }

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option*, void**, unsigned options,
                           CUlibraryOption*, void**, unsigned library_options) {
  *library = static_cast<CUlibrary>(const_cast<void*>(image));
  const auto* code = static_cast<const char*>(image);
  const int arch = arch_of(code), own = mock::architectures[current];
  if (arch == 0) return CUDA_ERROR_INVALID_IMAGE;
  if (arch > own || (is_cubin(code) && arch / 10 != own / 10)) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  return unsafe_call(valid_if(options == 0 && library_options == 0));
}

CUresult cuLibraryGetKernel(CUkernel* found, CUlibrary library, const char* name) {
  const auto* image = reinterpret_cast<const char*>(library);
  ++mock::driver().loaded_kernels;
  *found = reinterpret_cast<CUkernel>(&kernels.emplace_back(name, arch_of(image), !is_cubin(image)));
  return valid_if(is_cubin(image) ? has_section(image, std::string{".text."} + name)
                                  : std::strstr(image, (std::string{".entry "} + name + "(").c_str()) != nullptr);
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel which) {
  return *function = reinterpret_cast<CUfunction>(which), unsafe_call(valid_if(has_context()));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int bytes, CUkernel which, CUdevice device) {
  reinterpret_cast<kernel*>(which)->most_shared_bytes = bytes;
  return unsafe_call(
      valid_if(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && bytes <= most_shared_bytes(device)));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int threads, size_t) {
  return *blocks = resident_threads / threads, valid_if(has_context());
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  const auto& which = *reinterpret_cast<kernel*>(function);
  const bool is_cooperative = config->numAttrs == 1 && config->attrs->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE &&
                              config->attrs->value.cooperative == 1;
  if (is_cooperative && config->gridDimX > multiprocessors * (resident_threads / config->blockDimX)) {
    return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  }
  mock::driver().launches.push_back({which.name, config->hStream, which.arch, which.is_ptx, is_cooperative});
  mock::driver().busy_streams.insert(config->hStream);
  const bool may_overlap = config->numAttrs == 1 && which.arch >= 90 &&
                           config->attrs->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
                           config->attrs->value.programmaticStreamSerializationAllowed == 1;
  return valid_if(has_context() && arguments != nullptr && extra == nullptr && config->gridDimX > 0 &&
                  config->gridDimY * config->gridDimZ * config->blockDimY * config->blockDimZ == 1 &&
                  config->blockDimX % 32 == 0 && static_cast<int>(config->sharedMemBytes) <= which.most_shared_bytes &&
                  (config->numAttrs == 0 || may_overlap || is_cooperative));
}

CUresult cuMemPoolCreate(CUmemoryPool*, const CUmemPoolProps* pool) {
  if (!has_pools(current)) return CUDA_ERROR_NOT_SUPPORTED;
  return unsafe_call(valid_if(pool->allocType == CU_MEM_ALLOCATION_TYPE_PINNED &&
                              pool->handleTypes == CU_MEM_HANDLE_TYPE_NONE &&
                              pool->location.type == CU_MEM_LOCATION_TYPE_DEVICE && pool->location.id == current));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute which, void*) {
  return unsafe_call(valid_if(which == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD));
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool, CUstream) {
  return has_pools(current) ? allocate(address, bytes) : CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream) {
  return has_pools(current) ? release(reinterpret_cast<void*>(address)) : CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) { return allocate(address, bytes); }

CUresult cuMemFree(CUdeviceptr address) {
  if (!mock::driver().busy_streams.empty()) mock::driver().freed_while_busy = true;
  return release(reinterpret_cast<void*>(address));
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t bytes, CUstream) {
  return std::memset(reinterpret_cast<void*>(to), byte, bytes), valid_if(has_context());
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  return std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes), valid_if(has_context());
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  *stream = reinterpret_cast<CUstream>(&mock::driver().open_streams);
  return ++mock::driver().open_streams, valid_if(has_context() && flags == CU_STREAM_NON_BLOCKING);
}

CUresult cuStreamDestroy(CUstream stream) { return valid_if(stream != nullptr && mock::driver().open_streams-- > 0); }

CUresult cuStreamSynchronize(CUstream stream) {
  if (mock::driver().is_capturing)
    return mock::driver().capture_is_ruined = true, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  mock::driver().busy_streams.erase(stream);
  return ++mock::driver().waits, unsafe_call();
}

CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus* status) {
  *status = mock::driver().is_capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  *mode = static_cast<CUstreamCaptureMode>(std::exchange(mock::driver().capture_mode, *mode));
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
