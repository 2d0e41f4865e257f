// The sum and the running sums of a sequence whose shards differ in size. Start it with mpirun.
#include <cstdio>
#include <vector>

// [program]
#include <cohort/mpi.hpp>

namespace co = cohort;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const co::mpi ranks{MPI_COMM_WORLD};

  // Rank r holds r + 1 items.
  const co::buffer<float> shard{std::vector<float>(ranks.rank() + 1, 0.5F)};
  co::buffer<float> total(1), running(shard.size());
  co::sharded::reduce(ranks, shard, total, co::plus, co::reproducible);
  co::sharded::inclusive_scan(ranks, shard, running, co::plus);

  std::printf("rank %d ends at %g of %g\n", ranks.rank(), running.to_host().back(), total.to_host()[0]);
  MPI_Finalize();
}
// [program]
