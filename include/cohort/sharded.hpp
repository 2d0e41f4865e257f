// The device-wide algorithms over a sequence that is sharded across ranks. mpi.hpp and nccl.hpp add their engines.
#pragma once

#include <cohort/cohort.hpp>
#include <cohort/sharded/communicator.hpp>
#include <cohort/sharded/reduce.hpp>
#include <cohort/sharded/scan.hpp>
#include <cohort/sharded/sort.hpp>
