// A Python object's methods, as the allocator and the communicator of one launch. _native.pyi has their types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include <cstddef>
#include <exception>
#include <vector>

#include <cohort/cohort.h>

namespace cohort_python {

inline void* pointer_to(nanobind::handle address) {
  return reinterpret_cast<void*>(nanobind::cast<std::size_t>(address));  // NOLINT(performance-no-int-to-ptr)
}

class callbacks {
 public:
  callbacks(nanobind::handle object, nanobind::handle beside) : object_(object), beside_(beside) {}

  // No exception may cross libcohort, so the first one is kept here.
  std::exception_ptr error;

  // `allocate(beside, bytes)` gives the memory's owner and its address.
  static void* allocate(void* context, std::size_t bytes) noexcept {
    void* memory = nullptr;
    guard(context, [&](callbacks& self) {
      self.allocation_ = self.object_.attr("allocate")(self.beside_, bytes);
      memory = pointer_to(self.allocation_[1]);
    });
    return memory;
  }

  cohort_communicator communicator() {
    cohort_communicator made{};
    made.rank = nanobind::cast<int>(object_.attr("rank"));
    made.size = ranks_ = nanobind::cast<int>(object_.attr("size"));
    made.context = this;
    made.all_gather = all_gather;
    made.all_reduce = all_reduce;
    made.all_to_all = all_to_all;
    return made;
  }

 private:
  static int all_gather(void* context, const void* sent, void* received, std::size_t bytes, void* /*stream*/) noexcept {
    return guard(context,
                 [&](callbacks& self) { self.object_.attr("all_gather")(address(sent), address(received), bytes); });
  }

  static int all_reduce(void* context, void* words, std::size_t count, std::size_t word_bytes,
                        void* /*stream*/) noexcept {
    return guard(context, [&](callbacks& self) { self.object_.attr("all_reduce")(address(words), count, word_bytes); });
  }

  static int all_to_all(void* context, const void* sent, const std::size_t* sent_offsets, void* received,
                        const std::size_t* received_offsets, void* /*stream*/) noexcept {
    return guard(context, [&](callbacks& self) {
      const auto list = [&](const std::size_t* first) {
        return std::vector<std::size_t>(first, first + self.ranks_ + 1);
      };
      self.object_.attr("all_to_all")(address(sent), list(sent_offsets), address(received), list(received_offsets));
    });
  }

  static std::size_t address(const void* pointer) { return reinterpret_cast<std::size_t>(pointer); }

  // Calls work(self) with the interpreter's lock. Gives 0, or 1 if that throws.
  template <class Work>
  static int guard(void* context, Work work) noexcept {
    auto& self = *static_cast<callbacks*>(context);
    const nanobind::gil_scoped_acquire locked;
    try {
      work(self);
      return 0;
    } catch (...) {
      if (!self.error) self.error = std::current_exception();
      return 1;
    }
  }

  nanobind::handle object_, beside_;
  nanobind::object allocation_;
  int ranks_ = 0;
};

}  // namespace cohort_python
