// A GPU or the simulator. Every function throws a `failure` if it fails.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <memory>
#include <vector>

#include <cohort/device/machine.hpp>

#include <jit/layout.hpp>
#include "compiler.hpp"

namespace cohort::detail::capi {

struct kernel {
  void* handle;
  fact_list facts;
};

// Back ends and their kernels live as long as the process, since work on a stream may outlive its plan.
class back_end : public compiler {
 public:
  // What kernels are compiled for, which may be older than the GPU.
  [[nodiscard]] virtual int arch() const = 0;
  [[nodiscard]] virtual int most_shared_bytes() const = 0;
  [[nodiscard]] virtual bool reads_host_memory() const = 0;

  [[nodiscard]] virtual std::vector<kernel> load(const binary& code, std::size_t entries) = 0;

  // The calls below, and `load`, come after `enter`. If that gives true, `leave` must follow them.
  [[nodiscard]] virtual bool enter() { return false; }
  virtual void leave() noexcept {}

  [[nodiscard]] virtual int blocks_to_fill(const kernel& which, int threads, std::size_t shared_bytes) = 0;
  virtual void launch(const kernel& which, const kernel_shape& shape, void** arguments, void* stream) = 0;
  [[nodiscard]] virtual void* allocate(std::size_t bytes, void* stream) = 0;
  virtual void release(void* memory, void* stream) noexcept = 0;
  virtual void fill(void* to, int byte, std::size_t bytes, void* stream) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes, void* stream) = 0;
  virtual void wait(void* /*stream*/) {}
  [[nodiscard]] virtual bool is_capturing(void* /*stream*/) { return false; }

  // For the caller's own arrays. `release` takes this memory too.
  [[nodiscard]] virtual void* allocate_array(std::size_t bytes, void* stream) { return allocate(bytes, stream); }
  [[nodiscard]] virtual void* open_stream() { return nullptr; }
  virtual void close_stream(void* /*stream*/) {}
};

back_end& simulator();
back_end& gpu(int ordinal);

// False with no driver, its stub, or no device. A driver that fails otherwise may hide a GPU, so that is a failure.
bool has_gpu();

back_end& choose_back_end(cohort_back_end wanted, int device);

// Makes a back end current for the length of a scope.
class entered {
 public:
  explicit entered(back_end& where) : where_(where), must_leave_(where.enter()) {}
  entered(const entered&) = delete;
  entered& operator=(const entered&) = delete;
  ~entered() {
    if (must_leave_) where_.leave();
  }

 private:
  back_end& where_;
  bool must_leave_;
};

// Memory that goes back in stream order.
struct releaser {
  back_end* where;
  void* stream;
  void operator()(void* memory) const { where->release(memory, stream); }
};
using borrowed = std::unique_ptr<void, releaser>;

inline borrowed borrow(back_end& where, std::size_t bytes, void* stream) {
  return {bytes == 0 ? nullptr : where.allocate(bytes, stream), {&where, stream}};
}

// Room for the answers of a call's checks, which use it in turn.
struct spare_room {
  void* first = nullptr;
  std::size_t bytes = 0;
};

// The spare room if that is large enough, and else borrowed memory.
class loan {
 public:
  loan(back_end& where, const spare_room& spare, std::size_t bytes, void* stream)
      : spare_(spare.first), own_(borrow(where, bytes <= spare.bytes ? 0 : bytes, stream)) {}

  [[nodiscard]] void* get() const { return own_ ? own_.get() : spare_; }

 private:
  void* spare_;
  borrowed own_;
};

}  // namespace cohort::detail::capi
