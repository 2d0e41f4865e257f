// Each case is one misuse of a sharded algorithm, and the line that it must draw.
#include <cohort/sharded.hpp>

namespace co = cohort;

struct proxy {
  using value_type = int;
  int* first;

  __device__ int& operator[](long long i) const { return first[i]; }
  __device__ proxy operator+(long long i) const { return {first + i}; }
};

void misuse(const co::sharded::communicator& ranks, const co::buffer<int>& values, co::buffer<int>& out,
            [[maybe_unused]] co::buffer<float>& floats) {
  namespace sharded = co::sharded;
#if defined(INDICES)  // cohort: co::indices does not apply to a sharded call
  sharded::reduce(ranks, values, out, co::plus, co::indices{values});
#elif defined(FIXED_SIZE)       // cohort: a sharded call takes its segments as an array of offsets
  sharded::segmented_reduce(ranks, values, co::fixed_size{4}, out, co::plus);
#elif defined(OUTPUT_ITERATOR)  // cohort: the output of a sharded call lies in plain memory
  sharded::reduce(ranks, values, co::view{proxy{out.data()}, 1}, co::plus);
#elif defined(OTHER_KEYS)       // cohort: in a sharded call, the keys keep their type
  sharded::top_k(ranks, values, 1, floats, out);
#elif defined(NO_COMMUNICATOR)  // cohort: a sharded call takes a communicator first, such as co::mpi{MPI_COMM_WORLD}
  sharded::reduce(values, out, co::plus);
#else
  sharded::histogram(ranks, values, out);
#endif
}
