// The `gather` suite's products of a graph with vectors and rows, beside cuSPARSE's best algorithm for each.
// bench/python/gathers.py has the cases that are timed beside PyTorch.
#include <cuda_bf16.h>
#include <cusparse.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>

#include "device/case.hpp"

namespace bench {
namespace {

constexpr int edge_count = 1 << 24;
constexpr int nearby_rows = 1 << 15;
constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr float one = 1, zero = 0;
constexpr cusparseSpMVAlg_t vector_algorithms[]{CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2};
constexpr cusparseSpMMAlg_t row_algorithms[]{CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3};

void must(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error{cusparseGetErrorString(status)};
}

// One of cuSPARSE's objects. create(address) makes it.
template <class Handle>
auto owned(auto destroy, auto create) {
  Handle handle = nullptr;
  must(create(&handle));
  return std::unique_ptr<std::remove_pointer_t<Handle>, decltype(destroy)>{handle, destroy};
}

struct choose_source {
  int* sources;
  int nodes;
  int reach;

  __device__ void operator()(long long edge, long long target) const {
    const int first = static_cast<int>(target) / reach * reach;
    sources[edge] = first + static_cast<int>(hash(edge) % static_cast<unsigned>(min(reach, nodes - first)));
  }
};

// The edges into each node. A source lies in the same run of `reach` nodes as its target.
struct graph {
  co::buffer<int> offsets;
  int nodes = static_cast<int>(offsets.size()) - 1;
  co::buffer<int> sources{edge_count};

  graph(const std::vector<int>& starts, int reach) : offsets(starts) {
    co::device::for_each_item(offsets, edge_count, choose_source{sources.data(), nodes, reach});
  }
};

template <class T>
struct small_float {
  __device__ T operator()(unsigned bits) const { return small_number<float>{}(bits); }
};

template <class T>
struct unit {
  __device__ T operator()(unsigned /*bits*/) const { return 1.0F; }
};

// A vector's product has weights. A sum of rows has none, so cuSPARSE's matrix then holds ones.
template <class T>
class product {
  static constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_16BF;

 public:
  product(graph& edges, int width)
      : edges_(edges),
        width_(width),
        x_(hashed<T>(static_cast<std::size_t>(edges.nodes) * width, small_float<T>{})),
        weights_(width == 1 ? hashed<T>(edge_count, small_float<T>{}) : hashed<T>(edge_count, unit<T>{})),
        ours_(x_.size()),
        theirs_(x_.size()) {}

  result measure(const std::string& name) {
    const double ours_us = width_ == 1 ? time_ours(co::weights{weights_}) : time_ours(co::columns{width_});
    const double bytes =
        edge_count * (4.0 + sizeof(T) * (width_ == 1 ? 2 : width_)) + edges_.nodes * (4.0 + sizeof(T) * width_);
    const double peer_us = width_ == 1 ? time_vector(name) : time_rows(name);
    return {name, ours_us, read_floor_us(bytes),
            "cusparse-" + std::to_string(CUSPARSE_VER_MAJOR) + '.' + std::to_string(CUSPARSE_VER_MINOR), peer_us};
  }

 private:
  double time_ours(auto option) {
    const co::indices picks{edges_.sources};
    co::buffer<char> memory(co::device::required_workspace(co::device::segmented_reduce, x_, edges_.offsets, ours_,
                                                           co::plus, picks, option));
    return time_us([&] {
      co::device::segmented_reduce(x_, edges_.offsets, ours_, co::plus, picks, option,
                                   co::workspace{memory.data(), memory.size()});
    });
  }

  // Preprocessing belongs to a matrix, so each algorithm gets its own.
  auto matrix() {
    return owned<cusparseSpMatDescr_t>(cusparseDestroySpMat, [&](auto* made) {
      return cusparseCreateCsr(made, edges_.nodes, edges_.nodes, edge_count, edges_.offsets.data(),
                               edges_.sources.data(), weights_.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, type);
    });
  }

  // call(function, matrix, algorithm, last) calls one of the three functions. Preprocessing is not timed.
  double best_of(const std::string& name, const auto& algorithms, auto call, auto size, auto preprocess,
                 auto multiply) {
    double best = std::numeric_limits<double>::infinity();
    for (const auto algorithm : algorithms) {
      const auto a = matrix();
      std::size_t bytes = 0;
      if (call(size, a.get(), algorithm, &bytes) == CUSPARSE_STATUS_NOT_SUPPORTED) continue;
      co::buffer<char> memory(bytes + 1);
      if (call(preprocess, a.get(), algorithm, memory.data()) == CUSPARSE_STATUS_NOT_SUPPORTED) continue;
      best = std::min(best, time_us([&] { must(call(multiply, a.get(), algorithm, memory.data())); }));
      require(agree(), name);
    }
    return best;
  }

  // In 16 bits, cuSPARSE rounds the partial sums of the few long rows.
  bool agree() const {
    const auto ours = ours_.to_host(), theirs = theirs_.to_host();
    const auto differing = std::transform_reduce(ours.begin(), ours.end(), theirs.begin(), std::size_t{0}, std::plus{},
                                                 [](float a, float b) { return a != b; });
    return differing <= (sizeof(T) == 4 ? 0 : ours.size() / 100);
  }

  double time_vector(const std::string& name) {
    const auto dense = [&](co::buffer<T>& items) {
      return owned<cusparseDnVecDescr_t>(cusparseDestroyDnVec, [&](auto* made) {
        return cusparseCreateDnVec(made, edges_.nodes, items.data(), type);
      });
    };
    const auto x = dense(x_), y = dense(theirs_);
    const auto call = [&](auto function, auto a, auto algorithm, auto last) {
      return function(library_.get(), as_it_is, &one, a, x.get(), &zero, y.get(), CUDA_R_32F, algorithm, last);
    };
    return best_of(name, vector_algorithms, call, cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV);
  }

  double time_rows(const std::string& name) {
    const auto dense = [&](co::buffer<T>& items) {
      return owned<cusparseDnMatDescr_t>(cusparseDestroyDnMat, [&](auto* made) {
        return cusparseCreateDnMat(made, edges_.nodes, width_, width_, items.data(), type, CUSPARSE_ORDER_ROW);
      });
    };
    const auto x = dense(x_), y = dense(theirs_);
    const auto call = [&](auto function, auto a, auto algorithm, auto last) {
      return function(library_.get(), as_it_is, as_it_is, &one, a, x.get(), &zero, y.get(), CUDA_R_32F, algorithm,
                      last);
    };
    return best_of(name, row_algorithms, call, cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
  }

  graph& edges_;
  int width_;
  co::buffer<T> x_, weights_, ours_, theirs_;
  std::unique_ptr<cusparseContext, decltype(&cusparseDestroy)> library_ =
      owned<cusparseHandle_t>(cusparseDestroy, cusparseCreate);
};

void run_gather(const session& run) {
  const auto offsets = make_offsets(run.real_shapes.empty() ? "uniform_64" : run.real_shapes.begin()->first, edge_count,
                                    run.real_shapes);
  for (const std::string sources : {"anywhere", "nearby"}) {
    graph edges{offsets, sources == "nearby" ? nearby_rows : edge_count};
    const auto add = [&]<class T>(T /*type*/, const std::string& kind, int width) {
      const std::string name = kind + (width > 1 ? std::to_string(width) + '/' : "") + sources;
      if (run.wants(name)) run.record(product<T>{edges, width}.measure(name));
    };
    add(0.0F, "vector/f32/", 1);
    for (const int width : {3, 16, 33, 64, 128}) add(0.0F, "rows/f32/", width);
    for (const int width : {100, 128}) add(__nv_bfloat16{}, "rows/bf16/", width);
  }
}

const suite gather_suite{"gather", run_gather};

}  // namespace
}  // namespace bench
