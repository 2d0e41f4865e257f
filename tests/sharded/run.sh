#!/usr/bin/env bash
# usage: tests/sharded/run.sh FOLDER [GPUS]
#
# Runs the sharded tests that have been built into FOLDER, as real ranks on this machine. Without GPUS they are the
# simulator's, and NCCL is a mock.
set -euo pipefail

readonly programs=$1 gpus=${2:-0}

# Open MPI may run as root and with more ranks than cores, yields while it waits, and uses no network.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
export OMPI_MCA_btl_vader_single_copy_mechanism=none NCCL_SOCKET_IFNAME=lo NCCL_IB_DISABLE=1

# expect STATUS WORDS TITLE COMMAND... fails unless the command ends with that status and prints those words.
expect() {
  local wanted=$1 words=$2 title=$3 output status=0
  shift 3
  output=$(timeout 300 "$@" 2>&1 </dev/null) || status=$?
  if [[ $status != "$wanted" || $output != *"$words"* ]]; then
    printf '%s\n' "$output" "FAILED with status $status: $title"
    exit 1
  fi
  echo "Passed: $title"
  sed -n 's/^\[  SKIPPED \] \([^ ]*\) (.*/Skipped: \1/p' <<<"$output" | sort -u
}

# run ENGINE RANKS FILTER
run() {
  local command=(mpirun -n "$2" "$programs/sharded_test" "$1")
  if [[ $1 == threads ]]; then command=("$programs/sharded_test" threads "$2"); fi
  expect 0 "[  PASSED  ]" "$1, ranks: $2" "${command[@]}" --gtest_color=no "--gtest_filter=$3"
}

readonly only_nccl='*Nccl.*:Graph.*' only_threads='WithoutMpi.*' large='LargeExchanges.*'
run mpi 1 "-$only_nccl:$only_threads:$large:SeveralRanks.*"
run mpi 2 "-$only_nccl:$only_threads"
run mpi 3 "-$only_nccl:$only_threads:$large"
run mpi 8 "-$only_nccl:$only_threads:$large"
run nccl $((gpus > 0 ? gpus : 3)) "-Mpi.*:$only_threads:$large"

# Past 16 ranks, a warp joins the ranks' results, and past 32 its lanes take several each.
run threads 35 "$only_threads:Reduce.Keeps*:Argmin.*:Scan.Keeps*:SegmentedReduce.Meets*:TopK.*:SortByKey.Stays*"

expect 0 "rank 1 ends at 1.5 of 3" "the example" mpirun -n 3 "$programs/example_sharded"
expect 137 "exited on signal 9" "a rank that is killed ends the job" \
  mpirun -n 3 "$programs/sharded_test" mpi --gtest_also_run_disabled_tests '--gtest_filter=*.LosesARank'
