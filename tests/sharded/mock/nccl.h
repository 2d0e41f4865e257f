// As much of NCCL as the tests call, for the simulator. It runs on MPI, and can be told to fail.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

#include <cuda_runtime.h>

enum ncclResult_t { ncclSuccess, ncclInvalidUsage, ncclRemoteError, ncclInProgress };
enum ncclDataType_t { ncclUint8, ncclUint32, ncclUint64 };
enum ncclRedOp_t { ncclSum };
struct ncclUniqueId {};

struct mock_nccl {
  int rank, size;
  int exchanges_left = -1;                 // After these, none moves data. They still return as usual.
  ncclResult_t failure = ncclRemoteError;  // what the communicator then says when it is asked
  bool has_failed = false;
  int polls_left = 0;

  // Odd ranks do not block: they answer an exchange only when they have been asked a few times.
  ncclResult_t exchange(auto move_data) {
    if (polls_left > 0) return ncclInvalidUsage;
    has_failed = has_failed || exchanges_left-- == 0;
    if (has_failed) return ncclSuccess;
    move_data();
    polls_left = rank % 2 * 3;
    return polls_left > 0 ? ncclInProgress : ncclSuccess;
  }

  static MPI_Datatype type(ncclDataType_t of) {
    return of == ncclUint8 ? MPI_UINT8_T : of == ncclUint32 ? MPI_UINT32_T : MPI_UINT64_T;
  }

  // The open group, whose messages have not started.
  static inline bool is_grouping = false;
  static inline mock_nccl* grouped = nullptr;
  static inline std::vector<MPI_Request> messages;

  static MPI_Request* next_message(mock_nccl* ranks) {
    grouped = ranks;
    return &messages.emplace_back();
  }
};
using ncclComm_t = mock_nccl*;

inline ncclResult_t ncclGetUniqueId(ncclUniqueId* /*id*/) { return ncclSuccess; }

inline ncclResult_t ncclCommInitRank(ncclComm_t* ranks, int size, ncclUniqueId /*id*/, int rank) {
  *ranks = new mock_nccl{rank, size};
  return ncclSuccess;
}

inline ncclResult_t ncclCommDestroy(ncclComm_t ranks) {
  delete ranks;
  return ncclSuccess;
}

inline ncclResult_t ncclCommUserRank(ncclComm_t ranks, int* rank) { return *rank = ranks->rank, ncclSuccess; }
inline ncclResult_t ncclCommCount(ncclComm_t ranks, int* size) { return *size = ranks->size, ncclSuccess; }

inline ncclResult_t ncclCommGetAsyncError(ncclComm_t ranks, ncclResult_t* state) {
  if (ranks->polls_left > 0) --ranks->polls_left;
  *state = ranks->has_failed ? ranks->failure : ranks->polls_left > 0 ? ncclInProgress : ncclSuccess;
  return ncclSuccess;
}

inline const char* ncclGetErrorString(ncclResult_t code) { return code == ncclRemoteError ? "remote error" : "misuse"; }
inline const char* ncclGetLastError(ncclComm_t ranks) { return ranks->has_failed ? "a peer has gone" : ""; }

inline ncclResult_t ncclAllGather(const void* sent, void* received, std::size_t count, ncclDataType_t type,
                                  ncclComm_t ranks, cudaStream_t /*stream*/) {
  const auto each = static_cast<int>(count);
  return ranks->exchange(
      [&] { MPI_Allgather(sent, each, mock_nccl::type(type), received, each, mock_nccl::type(type), MPI_COMM_WORLD); });
}

inline ncclResult_t ncclAllReduce(const void* sent, void* received, std::size_t count, ncclDataType_t type,
                                  ncclRedOp_t /*op*/, ncclComm_t ranks, cudaStream_t /*stream*/) {
  return ranks->exchange([&] {
    MPI_Allreduce(sent == received ? MPI_IN_PLACE : sent, received, static_cast<int>(count), mock_nccl::type(type),
                  MPI_SUM, MPI_COMM_WORLD);
  });
}

inline ncclResult_t ncclGroupStart() { return mock_nccl::is_grouping = true, ncclSuccess; }

// Outside a group, two ranks that send to each other would wait for ever.
inline ncclResult_t ncclSend(const void* sent, std::size_t count, ncclDataType_t type, int peer, ncclComm_t ranks,
                             cudaStream_t /*stream*/) {
  if (!mock_nccl::is_grouping) return ncclInvalidUsage;
  MPI_Send_init(sent, static_cast<int>(count), mock_nccl::type(type), peer, 0, MPI_COMM_WORLD,
                mock_nccl::next_message(ranks));
  return ncclSuccess;
}

inline ncclResult_t ncclRecv(void* received, std::size_t count, ncclDataType_t type, int peer, ncclComm_t ranks,
                             cudaStream_t /*stream*/) {
  if (!mock_nccl::is_grouping) return ncclInvalidUsage;
  MPI_Recv_init(received, static_cast<int>(count), mock_nccl::type(type), peer, 0, MPI_COMM_WORLD,
                mock_nccl::next_message(ranks));
  return ncclSuccess;
}

inline ncclResult_t ncclGroupEnd() {
  auto& messages = mock_nccl::messages;
  mock_nccl::is_grouping = false;
  if (messages.empty()) return ncclSuccess;
  const ncclResult_t outcome = mock_nccl::grouped->exchange([&] {
    MPI_Startall(static_cast<int>(messages.size()), messages.data());
    MPI_Waitall(static_cast<int>(messages.size()), messages.data(), MPI_STATUSES_IGNORE);
  });
  for (MPI_Request& each : messages) MPI_Request_free(&each);
  messages.clear();
  return outcome;
}
