// Runs a test on every rank of the engine that the command line names.
#pragma once

#include <gtest/gtest.h>

#include <cohort/sharded/communicator.hpp>

namespace support {

using communicator = cohort::sharded::communicator;

enum class engine { mpi, nccl, threads };
engine chosen_engine();

// An exception ends the whole job, since the other ranks would wait for this one.
void on_every_rank(void (*test)(const communicator&));

// The stream of the calling rank. It does not wait for the default one.
cudaStream_t own_stream();

}  // namespace support

// The body gets `ranks`. It must go on after a failure, so it uses EXPECT and never ASSERT.
#define TEST_ON_RANKS(suite, name)                              \
  void suite##_##name(const support::communicator&);            \
  TEST(suite, name) { support::on_every_rank(suite##_##name); } \
  void suite##_##name(const support::communicator& ranks)
