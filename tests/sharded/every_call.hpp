// One small call of each algorithm on fixed arrays, for the tests of what the calls have in common.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <string>
#include <vector>

#include "shards.hpp"

namespace support {

// The inputs depend on the rank and the seed. The scan and the sort run in place.
class every_call {
 public:
  static constexpr std::size_t rows = 50;

  struct named_call {
    std::string name;
    std::function<void()> run;
  };

  explicit every_call(const communicator& ranks) : ranks_(ranks) { fill(0); }

  void fill(int seed) {
    random source(100 * seed + ranks_.rank());
    overwrite(maps_, random_values<affine>(source, rows));
    overwrite(keys_, tied_floats(source, rows));
    overwrite(ids_, drawn<int>(source, rows, 0, 2));
  }

  [[nodiscard]] std::vector<named_call> that_never_wait() {
    const co::on stream{own_stream()};
    const co::init start{first_map};
    return {{"reduce", [=, this] { co::sharded::reduce(ranks_, maps_, total_, then{}, start, stream); }},
            {"argmin", [=, this] { co::sharded::argmin(ranks_, keys_, least_, stream); }},
            {"histogram", [=, this] { co::sharded::histogram(ranks_, ids_, counts_, stream); }},
            {"top_k", [=, this] { co::sharded::top_k(ranks_, keys_, 3, best_, places_, co::fill{0.0F}, stream); }},
            {"scatter_reduce",
             [=, this] { co::sharded::scatter_reduce(ranks_, maps_, ids_, groups_, then{}, start, stream); }},
            {"segmented_reduce",
             [=, this] { co::sharded::segmented_reduce(ranks_, maps_, offsets_, folds_, then{}, start, stream); }},
            {"inclusive_scan", [=, this] { co::sharded::inclusive_scan(ranks_, maps_, maps_, then{}, stream); }}};
  }

  [[nodiscard]] named_call sort() {
    return {"sort", [this] { co::sharded::sort(ranks_, keys_, keys_, co::on{own_stream()}); }};
  }

  [[nodiscard]] std::vector<named_call> all() {
    std::vector<named_call> calls = that_never_wait();
    calls.push_back(sort());
    return calls;
  }

  [[nodiscard]] std::string inputs() const { return bytes_of(maps_, keys_, ids_, offsets_); }
  [[nodiscard]] std::string outputs() const {
    return bytes_of(total_, least_, counts_, best_, places_, groups_, folds_, maps_, keys_);
  }

 private:
  template <class T>
  static void overwrite(co::buffer<T>& array, const std::vector<T>& items) {
    EXPECT_EQ(cudaMemcpyAsync(array.data(), items.data(), rows * sizeof(T), cudaMemcpyHostToDevice, own_stream()),
              cudaSuccess);
    co::synchronize(own_stream());
  }

  template <class... T>
  static std::string bytes_of(const co::buffer<T>&... arrays) {
    return (std::string(reinterpret_cast<const char*>(arrays.to_host().data()), arrays.size() * sizeof(T)) + ...);
  }

  const communicator& ranks_;
  co::buffer<affine> maps_{rows}, total_ = stale<affine>(1), groups_ = stale<affine>(3), folds_ = stale<affine>(2);
  co::buffer<float> keys_{rows}, best_ = stale<float>(3);
  co::buffer<int> ids_{rows}, places_ = stale<int>(3);
  co::buffer<int> offsets_{std::vector<int>{0, 9, static_cast<int>(rows) * ranks_.size()}};
  co::buffer<long long> least_ = stale<long long>(1), counts_ = stale<long long>(3);
};

}  // namespace support
