// A GPU, through the driver API.
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "back_end.hpp"
#include "driver.hpp"
#include "nvrtc.hpp"

namespace cohort::detail::capi {
namespace {

constexpr int oldest_arch = 75;
constexpr int oldest_driver = 13000;

const cuda::driver& api() {
  static const cuda::driver loaded;
  return loaded;
}

void must(cuda::result code, const char* doing, cohort_status status = COHORT_FAILED) {
  if (code == cuda::success) return;
  const char* cause = nullptr;
  api().describe(code, &cause);
  throw failure{
      code == cuda::out_of_memory ? COHORT_OUT_OF_MEMORY : status,
      fmt::format("cannot {}: {} (CUDA error {})", doing, cause != nullptr ? cause : "no cause is known", code)};
}

int count_gpus() {
  int count = 0;
  must(api().init(0), "start NVIDIA's driver", COHORT_UNAVAILABLE);
  must(api().count_devices(&count), "count the GPUs", COHORT_UNAVAILABLE);
  return count;
}

// Allows set-up calls while a graph is being captured.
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
    must(api().version(&version), "ask for the driver's version");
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

    // The default pool gives its memory back at every synchronisation.
    const relaxed_capture relaxed;
    const cuda::pool_properties properties{.device = device_};
    std::uint64_t kept_bytes = std::uint64_t{64} << 20;
    must(api().retain_context(&context_, device_), "open the GPU");
    const entered current{*this};
    must(api().create_pool(&pool_, &properties), "create a memory pool");
    must(api().set_pool_attribute(pool_, cuda::pool_release_threshold, &kept_bytes), "set up a memory pool");
  }

  int arch() const override { return arch_; }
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
    const cuda::overlap_attribute overlap;
    const cuda::launch_config config{{static_cast<unsigned>(shape.blocks), 1, 1},
                                     {static_cast<unsigned>(shape.threads), 1, 1},
                                     static_cast<unsigned>(shape.shared_bytes),
                                     stream,
                                     &overlap,
                                     shape.overlaps_previous ? 1U : 0U};
    must(api().launch(&config, which.handle, arguments, nullptr), "launch a kernel");
  }

  void* allocate(std::size_t bytes, void* stream) override {
    void* memory = nullptr;
    must(api().allocate(&memory, bytes, pool_, stream), "allocate memory on the GPU");
    return memory;
  }

  void release(void* memory, void* stream) noexcept override { api().release(memory, stream); }

  void fill(void* to, int byte, std::size_t bytes, void* stream) override {
    must(api().fill(to, static_cast<unsigned char>(byte), bytes, stream), "clear memory on the GPU");
  }

  void copy(void* to, const void* from, std::size_t bytes, void* stream) override {
    must(api().copy(to, from, bytes, stream), "copy to or from the GPU");
  }

  void wait(void* stream) override { must(api().wait(stream), "finish the stream's work"); }

  bool is_capturing(void* stream) override {
    int state = 0;
    return api().capture_status(stream, &state) == cuda::capture_implicit || state != 0;
  }

 private:
  using occupancy = std::map<std::size_t, int>;  // by dynamic shared bytes

  int attribute(int which) const {
    int value = 0;
    must(api().get_attribute(&value, which, device_), "ask about the GPU");
    return value;
  }

  int device_ = 0;
  int arch_ = 0;
  int shared_bytes_ = 0;
  int multiprocessors_ = 0;
  cuda::handle context_ = nullptr;
  cuda::handle pool_ = nullptr;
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
  static const bool found = [] {
    try {
      return count_gpus() > 0;
    } catch (const failure&) {
      return false;
    }
  }();
  return found;
}

}  // namespace cohort::detail::capi
