// State that all host threads share.
#pragma once

#include <pthread.h>

#include <mutex>

namespace cohort::detail::sim {

/// Holds the lock on the process's one T, which is never destroyed, since static destructors may use it.
template <class T>
class guarded {
 public:
  T* operator->() const { return &shared().value; }
  T& operator*() const { return shared().value; }

 private:
  struct state {
    std::mutex mutex;
    T value;
  };

  static state& shared() {
    static state* const instance = [] {
      // A forked child must not inherit a lock that another thread holds.
      const auto unlock = [] { shared().mutex.unlock(); };
      pthread_atfork([] { shared().mutex.lock(); }, unlock, unlock);
      return new state;
    }();
    return *instance;
  }

  std::lock_guard<std::mutex> lock_{shared().mutex};
};

}  // namespace cohort::detail::sim
