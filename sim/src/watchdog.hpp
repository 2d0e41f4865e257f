// Ends launches that would never end.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "launch.hpp"

namespace cohort::detail::sim {

/// An OS thread that looks at the running launch many times a second. It is never destroyed.
class watchdog {
 public:
  /// The launch is watched for as long as this exists.
  class watch {
   public:
    watch(watchdog& owner, launch& watched);
    watch(const watch&) = delete;
    watch& operator=(const watch&) = delete;
    ~watch();

    /// Takes one look, and acts on it.
    void inspect();

   private:
    struct findings;

    void observe(seat& resident, findings& found) const;
    void judge(const findings& found);
    void clear_after_failure();

    watchdog& owner_;
    launch& launch_;
    std::uint64_t blocks_ended_ = 0;
    seconds only_polling_{}, since_exit_or_widening_{};
  };

 private:
  static void* patrol(void* self);

  std::mutex mutex_;
  std::condition_variable needed_;
  watch* watch_ = nullptr;
  bool started_ = false;
};

}  // namespace cohort::detail::sim
