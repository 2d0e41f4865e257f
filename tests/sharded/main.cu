// usage: sharded_test mpi | nccl | threads COUNT [GoogleTest's options]
//
// The first two are started by mpirun. Ranks take the GPUs of their machine in turns.
#include <cuda_runtime.h>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>

#include <cohort/mpi.hpp>

#include "nccl_world.hpp"
#include "ranks.hpp"
#include "thread_ranks.hpp"

namespace support {
namespace {

engine chosen = engine::threads;
int thread_count = 0;
const communicator* whole_job = nullptr;
thread_local cudaStream_t stream = nullptr;

void run_on_rank(void (*test)(const communicator&), const communicator& ranks) try {
  SCOPED_TRACE("rank " + std::to_string(ranks.rank()) + " of " + std::to_string(ranks.size()));
  EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  test(ranks);
  cohort::synchronize(stream);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
} catch (const std::exception& failure) {
  std::cerr << "rank " << ranks.rank() << " has thrown: " << failure.what() << '\n';
  std::_Exit(1);
}

int run_on(const communicator& ranks) {
  whole_job = &ranks;
  return RUN_ALL_TESTS();
}

int run_under_mpirun() {
  const cohort::mpi ranks{MPI_COMM_WORLD};
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || cudaSetDevice(ranks.rank() % gpus) != cudaSuccess) {
    std::cerr << "there is no GPU\n";
    return 1;
  }
  if (chosen == engine::mpi) return run_on(ranks);
  const nccl_world connected;
  return run_on(cohort::nccl{connected.get()});
}

}  // namespace

engine chosen_engine() { return chosen; }

cudaStream_t own_stream() { return stream; }

void on_every_rank(void (*test)(const communicator&)) {
  if (chosen != engine::threads) return run_on_rank(test, *whole_job);
  thread_ranks::run(thread_count, [&](const communicator& ranks) { run_on_rank(test, ranks); });
}

}  // namespace support

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::string_view name = argc > 1 ? argv[1] : "";
  if (argc == 3 && name == "threads") support::thread_count = std::stoi(argv[2]);
  if (support::thread_count > 0) return RUN_ALL_TESTS();
  if (argc != 2 || (name != "mpi" && name != "nccl")) {
    std::cerr << "usage: sharded_test mpi | nccl | threads COUNT\n";
    return 2;
  }
  support::chosen = name == "mpi" ? support::engine::mpi : support::engine::nccl;
  MPI_Init(&argc, &argv);
  const int status = support::run_under_mpirun();
  MPI_Finalize();
  return status;
}
