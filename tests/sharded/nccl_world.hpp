// An NCCL communicator of all of MPI's ranks.
#pragma once

#include <mpi.h>

#include <stdexcept>

#include <cohort/nccl.hpp>

namespace support {

class nccl_world {
 public:
  nccl_world() {
    int rank = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    ncclUniqueId id{};
    if (rank == 0) check(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    check(ncclCommInitRank(&ranks_, size, id, rank));
  }
  nccl_world(const nccl_world&) = delete;
  nccl_world& operator=(const nccl_world&) = delete;
  ~nccl_world() { ncclCommDestroy(ranks_); }

  [[nodiscard]] ncclComm_t get() const { return ranks_; }

 private:
  static void check(ncclResult_t outcome) {
    if (outcome != ncclSuccess) throw std::runtime_error{ncclGetErrorString(outcome)};
  }

  ncclComm_t ranks_ = nullptr;
};

}  // namespace support
