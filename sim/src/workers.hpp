// The pooled OS threads that help the launching thread to run blocks.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

namespace cohort::detail::sim {

/// Starts a detached OS thread with room for every `__shared__` variable. Throws std::system_error if it cannot.
void start_thread(void* (*main)(void*), void* argument);

/// Serves one launch at a time, and is never destroyed.
class worker_pool {
 public:
  /// Has one more thread call `job`, unless a request is still open. The job must not throw.
  void request(const std::function<void()>& job);

  /// Withdraws any open request, and waits for the jobs in progress.
  void dismiss();

 private:
  static void* serve(void* pool);

  std::mutex mutex_;
  std::condition_variable requested_, all_idle_;
  const std::function<void()>* request_ = nullptr;
  unsigned threads_ = 0, busy_ = 0;
};

}  // namespace cohort::detail::sim
