// The functions of cohort.h that take a queue.
#include <cohort/host/error.hpp>

#include "api.hpp"
#include "back_end.hpp"
#include "call.hpp"

namespace capi = cohort::detail::capi;
using capi::back_end;
using capi::given;

namespace {

// Calls work(back end, stream) while that back end is current.
template <class Work>
cohort_status on_queue(const cohort_queue* queue, Work work) {
  return capi::guarded([&] {
    const auto [wanted, device, stream] = given(queue, "queue");
    cohort::detail::checked_size(static_cast<int>(wanted), "queue", "back_end", 0, COHORT_ON_SIMULATOR);
    back_end& where = capi::choose_back_end(wanted, device);
    const capi::entered current{where};
    work(where, stream);
  });
}

char* given_bytes(void* first, const char* name) { return &given(static_cast<char*>(first), name); }

}  // namespace

cohort_status cohort_open_queue(cohort_back_end back_end, int device, cohort_queue* queue) {
  const cohort_queue wanted{back_end, device, nullptr};
  return on_queue(&wanted, [&](capi::back_end& where, void* /*stream*/) {
    cohort_queue& opened = given(queue, "queue");
    opened = {&where == &capi::simulator() ? COHORT_ON_SIMULATOR : COHORT_ON_GPU, device, where.open_stream()};
  });
}

cohort_status cohort_close_queue(const cohort_queue* queue) {
  return on_queue(queue, [](back_end& where, void* stream) { where.close_stream(stream); });
}

cohort_status cohort_allocate(const cohort_queue* queue, size_t bytes, void** memory) {
  if (memory != nullptr) *memory = nullptr;
  return on_queue(queue, [&](back_end& where, void* stream) {
    void*& result = given(memory, "memory");
    if (bytes > 0) result = where.allocate_array(bytes, stream);
  });
}

cohort_status cohort_free(const cohort_queue* queue, void* memory) {
  return on_queue(queue, [&](back_end& where, void* stream) {
    if (memory != nullptr) where.release(memory, stream);
  });
}

cohort_status cohort_fill(const cohort_queue* queue, void* to, int byte, size_t bytes) {
  return on_queue(queue, [&](back_end& where, void* stream) {
    if (bytes > 0) where.fill(given_bytes(to, "to"), byte, bytes, stream);
  });
}

cohort_status cohort_copy(const cohort_queue* queue, void* to, const void* from, size_t bytes) {
  return on_queue(queue, [&](back_end& where, void* stream) {
    if (bytes > 0) where.copy(given_bytes(to, "to"), &given(static_cast<const char*>(from), "from"), bytes, stream);
  });
}

cohort_status cohort_wait(const cohort_queue* queue) {
  return on_queue(queue, [](back_end& where, void* stream) {
    if (where.is_capturing(stream)) cohort::detail::fail("wait", "the stream is being captured in a graph");
    where.wait(stream);
  });
}

cohort_status cohort_withdraw(const cohort_queue* queue, const cohort_communicator* communicator, const char* cause) {
  return on_queue(queue, [&](back_end& where, void* stream) {
    capi::withdraw(where, stream, given(communicator, "communicator"), &given(cause, "cause"));
  });
}
