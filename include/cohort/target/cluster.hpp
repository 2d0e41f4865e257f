// Clusters and their distributed shared memory. Before sm_90 a cluster is one block.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

// shared_of_block gives the same shared variable in another block of the cluster.
#if !defined(__CUDACC__)

inline int cluster_blocks() { return sim::cluster_blocks(); }
inline int block_in_cluster() { return sim::cluster_rank(); }
inline void* shared_of_block(void* own, int block) { return const_cast<void*>(sim::map_shared(own, block)); }
inline void sync_cluster() {
  sim::cluster_arrive();
  sim::cluster_wait();
}

#elif COHORT_ARCH >= 90

COHORT_DEVICE int cluster_blocks() { return static_cast<int>(__clusterSizeInBlocks()); }
COHORT_DEVICE int block_in_cluster() { return static_cast<int>(__clusterRelativeBlockRank()); }
COHORT_DEVICE void* shared_of_block(void* own, int block) { return __cluster_map_shared_rank(own, block); }
COHORT_DEVICE void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

#else

COHORT_DEVICE int cluster_blocks() { return 1; }
COHORT_DEVICE int block_in_cluster() { return 0; }
COHORT_DEVICE void* shared_of_block(void* own, int /*block*/) { return own; }
COHORT_DEVICE void sync_cluster() { sync_block(); }

#endif

}  // namespace cohort::detail::target
