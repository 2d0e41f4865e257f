// Clusters and their distributed shared memory. Before sm_90 a cluster is one block.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/target/barriers.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/thread.hpp>

namespace cohort::detail::target {

// Twice the portable limit, which a kernel may ask for.
inline constexpr int max_cluster_blocks = 16;

// shared_of_block gives the same shared variable in another block of the cluster. meet_cluster is a cheaper
// sync_cluster. It orders the earlier accesses of only those threads that pass `publishes`, and a thread's accesses to
// its own block's shared memory before release_own_shared.
#if !defined(__CUDACC__)

inline void require_cluster_code() {}
inline int cluster_blocks() { return sim::cluster_blocks(); }
inline int block_in_cluster() { return sim::cluster_rank(); }
inline void* shared_of_block(void* own, int block) { return const_cast<void*>(sim::map_shared(own, block)); }
inline void sync_cluster() {
  sim::cluster_arrive();
  sim::cluster_wait();
}
inline void release_own_shared() {}
inline void meet_cluster(bool /*publishes*/) { sync_cluster(); }

#elif COHORT_ARCH >= 90

COHORT_DEVICE void require_cluster_code() {}
COHORT_DEVICE int cluster_blocks() { return static_cast<int>(__clusterSizeInBlocks()); }
COHORT_DEVICE int block_in_cluster() { return static_cast<int>(__clusterRelativeBlockRank()); }
COHORT_DEVICE void* shared_of_block(void* own, int block) { return __cluster_map_shared_rank(own, block); }
COHORT_DEVICE void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }
COHORT_DEVICE void release_own_shared() {
  asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
}
COHORT_DEVICE void meet_cluster(bool publishes) {
  if (publishes) asm volatile("fence.acq_rel.cluster;" ::: "memory");
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

#else

// A newer GPU runs this code too, even in a launch with clusters, of which it would see one block. Its PTX cannot ask
// for the cluster, but there the addresses of a block's shared memory start at 2^24 times its rank.
COHORT_DEVICE void require_cluster_code() {
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(static_shared<1, 1, struct cluster_probe>()));
  asm("" : "+r"(address));
  require(address >> 24 == 0, "a kernel that is launched in clusters must be compiled with -arch=sm_90 or later");
}
COHORT_DEVICE int cluster_blocks() { return 1; }
COHORT_DEVICE int block_in_cluster() { return 0; }
COHORT_DEVICE void* shared_of_block(void* own, int /*block*/) { return own; }
COHORT_DEVICE void sync_cluster() { sync_block(); }
COHORT_DEVICE void release_own_shared() {}
COHORT_DEVICE void meet_cluster(bool /*publishes*/) { sync_block(); }

#endif

}  // namespace cohort::detail::target
