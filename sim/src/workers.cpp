#include "workers.hpp"

#include <pthread.h>

#include <system_error>
#include <utility>

#include "shared_memory.hpp"

namespace cohort::detail::sim {

void start_thread(void* (*main)(void*), void* argument) {
  // glibc takes thread-local storage out of the stack, and a program with many kernels has more than the default.
  constexpr std::size_t own_bytes = std::size_t{2} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, own_bytes + thread_local_bytes());
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, main, argument);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error{error, std::generic_category(), "cannot start an OS thread"};
}

void worker_pool::request(const std::function<void()>& job) {
  {
    const std::scoped_lock lock{mutex_};
    if (request_ != nullptr) return;
    if (busy_ == threads_) {
      start_thread(serve, this);
      ++threads_;
    }
    request_ = &job;
  }
  requested_.notify_one();
}

void worker_pool::dismiss() {
  std::unique_lock lock{mutex_};
  request_ = nullptr;
  all_idle_.wait(lock, [&] { return busy_ == 0; });
}

void* worker_pool::serve(void* pool) {
  auto& self = *static_cast<worker_pool*>(pool);
  std::unique_lock lock{self.mutex_};
  for (;;) {
    self.requested_.wait(lock, [&] { return self.request_ != nullptr; });
    const auto& job = *std::exchange(self.request_, nullptr);
    ++self.busy_;
    lock.unlock();
    job();
    lock.lock();
    if (--self.busy_ == 0) self.all_idle_.notify_one();
  }
}

}  // namespace cohort::detail::sim
