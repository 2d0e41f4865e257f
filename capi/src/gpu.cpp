// A GPU, through the driver API.
#include <cstdint>
#include <limits>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "back_end.hpp"
#include "driver.hpp"
#include "nvrtc.hpp"

namespace cohort::detail::capi {
namespace {

constexpr int oldest_driver = 13000;

template <class Api = cuda::driver>
const Api& api() {
  static const Api loaded;
  return loaded;
}

std::string describe(cuda::result code) {
  const char* cause = nullptr;
  api<cuda::any_driver>().describe(code, &cause);
  if (code == cuda::stub_library) cause = "the libcuda.so.1 on the loader's path is the CUDA toolkit's stub";
  return fmt::format("{} (CUDA error {})", cause != nullptr ? cause : "no cause is known", code);
}

void must(cuda::result code, const char* doing) {
  if (code == cuda::success) return;
  throw failure{code == cuda::out_of_memory ? COHORT_OUT_OF_MEMORY : COHORT_FAILED,
                fmt::format("cannot {}: {}", doing, describe(code))};
}

int count_gpus() {
  const auto& driver = api<cuda::any_driver>();
  int count = 0;
  cuda::result code = driver.init(0);
  if (code == cuda::success) code = driver.count_devices(&count);
  if (code == cuda::success || code == cuda::no_device) return count;
  throw failure{COHORT_UNAVAILABLE,
                fmt::format("cannot start NVIDIA's driver: {}. To use the simulator instead, set COHORT_SIMULATE=1.",
                            describe(code))};
}

// While any thread captures a graph, the driver refuses calls that allocate, load or wait, and ruins that capture,
// unless their own thread is in the relaxed mode. A launch is not among those, so it goes without the two extra calls.
class relaxed_capture {
 public:
  relaxed_capture() { api().exchange_capture_mode(&mode_); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { api().exchange_capture_mode(&mode_); }

 private:
  int mode_ = cuda::capture_relaxed;
};

class gpu_back_end final : public back_end {
 public:
  explicit gpu_back_end(int ordinal) {
    const int count = count_gpus();
    if (ordinal < 0 || ordinal >= count) {
      throw failure{COHORT_UNAVAILABLE, fmt::format("there is no GPU {}: this machine has {}", ordinal, count)};
    }
    int version = 0;
    must(api<cuda::any_driver>().version(&version), "ask for the driver's version");
    if (version < oldest_driver) {
      throw failure{COHORT_UNAVAILABLE,
                    fmt::format("the driver is for CUDA {}. Install version 580 or later.", version / 1000)};
    }
    must(api().get_device(&device_, ordinal), "open the GPU");
    arch_ = 10 * attribute(cuda::arch_major) + attribute(cuda::arch_minor);
    if (arch_ < oldest_arch) {
      throw failure{COHORT_UNAVAILABLE,
                    fmt::format("the GPU is sm_{}, but Cohort needs sm_{} or later", arch_, oldest_arch)};
    }
    shared_bytes_ = attribute(cuda::most_shared_bytes);
    multiprocessors_ = attribute(cuda::multiprocessor_count);

    const relaxed_capture relaxed;
    must(api().retain_context(&context_, device_), "open the GPU");
    has_pool_ = attribute(cuda::supports_pools) != 0;
    if (!has_pool_) return;
    // A pool's limit counts the memory that is in use, so arrays would crowd out workspace.
    workspace_pool_ = create_pool(std::uint64_t{64} << 20);
    array_pool_ = create_pool(std::numeric_limits<std::uint64_t>::max());
  }

  int arch() const override { return nvrtc_arch_for(arch_); }
  int most_shared_bytes() const override { return shared_bytes_; }
  bool reads_host_memory() const override { return false; }
  std::string toolchain(const program& source) override { return nvrtc_toolchain(source, arch_); }
  binary compile(const program& source) override { return nvrtc_compile(source, arch_); }

  std::vector<kernel> load(const binary& code, std::size_t entries) override {
    const std::scoped_lock lock{mutex_};
    const relaxed_capture relaxed;
    // The driver reads the image again for each context that launches from it.
    const std::string& image = images_.emplace_back(code.image);
    cuda::handle library = nullptr;
    must(api().load(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), "load the compiled kernels");
    std::vector<kernel> kernels(entries);
    for (std::size_t i = 0; i < entries; ++i) {
      must(api().get_kernel(&kernels[i].handle, library, kernel_symbol(code, i).c_str()), "find a kernel");
      kernels[i].facts = kernel_facts_in(code, i);
    }
    return kernels;
  }

  // Any context of this GPU serves, so a caller's own is left in place.
  bool enter() override {
    int current = 0;
    if (api().current_device(&current) == cuda::success && current == device_) return false;
    must(api().push_context(context_), "make the GPU current");
    return true;
  }

  void leave() noexcept override {
    cuda::handle popped = nullptr;
    api().pop_context(&popped);
  }

  int blocks_to_fill(const kernel& which, int threads, std::size_t shared_bytes) override {
    const std::scoped_lock lock{mutex_};
    occupancy& known = occupancies_[which.handle];
    if (const auto found = known.find(shared_bytes); found != known.end()) return found->second;
    const relaxed_capture relaxed;
    if (known.empty() || shared_bytes > known.rbegin()->first) {
      must(api().set_attribute(cuda::most_dynamic_shared_bytes, static_cast<int>(shared_bytes), which.handle, device_),
           "give a kernel its shared memory");
    }
    cuda::handle function = nullptr;
    int on_each = 0;
    must(api().get_function(&function, which.handle), "load a kernel");
    must(api().occupancy(&on_each, function, threads, shared_bytes), "ask for a kernel's occupancy");
    return known[shared_bytes] = on_each * multiprocessors_;
  }

  void launch(const kernel& which, const kernel_shape& shape, void** arguments, void* stream) override {
    const cuda::launch_flag flag{shape.cooperative ? cuda::launch_cooperative : cuda::launch_overlapping};
    const cuda::launch_config config{{static_cast<unsigned>(shape.blocks), 1, 1},
                                     {static_cast<unsigned>(shape.threads), 1, 1},
                                     static_cast<unsigned>(shape.shared_bytes),
                                     stream,
                                     &flag,
                                     shape.cooperative || shape.overlaps_previous ? 1U : 0U};
    must(api().launch(&config, which.handle, arguments, nullptr), "launch a kernel");
  }

  void* allocate(std::size_t bytes, void* stream) override { return allocate_from(workspace_pool_, bytes, stream); }
  void* allocate_array(std::size_t bytes, void* stream) override { return allocate_from(array_pool_, bytes, stream); }

  void release(void* memory, void* stream) noexcept override {
    const relaxed_capture relaxed;
    if (has_pool_) {
      api().release(memory, stream);
    } else {
      // A plain allocation is not ordered with the stream, whose kernels may still be using it.
      api().wait(stream);
      api().release_plainly(memory);
    }
  }

  void fill(void* to, int byte, std::size_t bytes, void* stream) override {
    must(api().fill(to, static_cast<unsigned char>(byte), bytes, stream), "clear memory on the GPU");
  }

  void copy(void* to, const void* from, std::size_t bytes, void* stream) override {
    const relaxed_capture relaxed;
    must(api().copy(to, from, bytes, stream), "copy to or from the GPU");
  }

  void wait(void* stream) override {
    const relaxed_capture relaxed;
    must(api().wait(stream), "finish the stream's work");
  }

  bool is_capturing(void* stream) override {
    int state = 0;
    return api().capture_status(stream, &state) == cuda::capture_implicit || state != 0;
  }

  // A stream ends with its context, so it goes in the one that the library keeps.
  void* open_stream() override {
    const relaxed_capture relaxed;
    must(api().push_context(context_), "make the GPU current");
    cuda::handle stream = nullptr;
    const cuda::result created = api().create_stream(&stream, cuda::stream_non_blocking);
    leave();
    must(created, "create a stream");
    return stream;
  }

  void close_stream(void* stream) override {
    const relaxed_capture relaxed;
    must(api().destroy_stream(stream), "destroy a stream");
  }

 private:
  using occupancy = std::map<std::size_t, int>;  // by dynamic shared bytes

  // The default pool gives its memory back at every synchronisation.
  cuda::handle create_pool(std::uint64_t kept_bytes) {
    const entered current{*this};
    const cuda::pool_properties properties{.device = device_};
    cuda::handle pool = nullptr;
    must(api().create_pool(&pool, &properties), "create a memory pool");
    must(api().set_pool_attribute(pool, cuda::pool_release_threshold, &kept_bytes), "set up a memory pool");
    return pool;
  }

  void* allocate_from(cuda::handle pool, std::size_t bytes, void* stream) {
    if (!has_pool_ && is_capturing(stream)) {
      throw failure{COHORT_BAD_ARGUMENT,
                    "this GPU has no memory pools, so a graph cannot allocate. To capture the call, pass a workspace."};
    }
    const relaxed_capture relaxed;
    void* memory = nullptr;
    must(has_pool_ ? api().allocate(&memory, bytes, pool, stream) : api().allocate_plainly(&memory, bytes),
         "allocate memory on the GPU");
    return memory;
  }

  int attribute(int which) const {
    int value = 0;
    must(api().get_attribute(&value, which, device_), "ask about the GPU");
    return value;
  }

  int device_ = 0;
  int arch_ = 0;
  int shared_bytes_ = 0;
  int multiprocessors_ = 0;
  bool has_pool_ = false;
  cuda::handle context_ = nullptr;
  cuda::handle workspace_pool_ = nullptr;
  cuda::handle array_pool_ = nullptr;
  std::mutex mutex_;
  std::list<std::string> images_;
  std::map<void*, occupancy> occupancies_;
};

}  // namespace

back_end& gpu(int ordinal) {
  static std::mutex guard;
  static auto& opened = *new std::map<int, gpu_back_end>;
  const std::scoped_lock lock{guard};
  return opened.try_emplace(ordinal, ordinal).first->second;
}

bool has_gpu() {
  static const bool found = shared_library::is_installed(cuda::library_name) &&
                            api<cuda::any_driver>().init(0) != cuda::stub_library && count_gpus() > 0;
  return found;
}

}  // namespace cohort::detail::capi
