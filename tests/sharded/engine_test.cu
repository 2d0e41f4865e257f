// The engines' own exchanges, and what is special to MPI.
#include <csignal>
#include <cstdint>

#include <cohort/mpi.hpp>

#include "every_call.hpp"
#include "recorder.hpp"

namespace support {
namespace {

// Bytes that tell where they come from and where they go. Their period is a prime, so a misplaced part shows.
std::vector<char> message(int from, int to, std::size_t bytes) {
  random source(1000 * from + to);
  const auto period = random_values<char>(source, 4099);
  std::vector<char> text(bytes);
  for (std::size_t at = 0; at < bytes; at += period.size())
    std::memcpy(&text[at], period.data(), std::min(period.size(), bytes - at));
  return text;
}

void append(std::vector<char>& all, const std::vector<char>& part) { all.insert(all.end(), part.begin(), part.end()); }

void check_all_gather(const communicator& ranks, std::size_t bytes) {
  std::vector<char> expected;
  for (int from = 0; from < ranks.size(); ++from) append(expected, message(from, 0, bytes));
  const co::buffer sent{message(ranks.rank(), 0, bytes)};
  co::buffer<char> received(expected.size());
  ranks.all_gather(sent.data(), received.data(), bytes, own_stream());
  EXPECT_TRUE(received.to_host() == expected);
}

// Only the first and the last word are not zero. Their sums carry between bytes.
template <class Word>
void check_all_reduce(const communicator& ranks, std::size_t count) {
  constexpr Word addend = std::numeric_limits<Word>::max() / 9;
  std::vector<Word> words(count);
  words.front() = words.back() = addend;
  co::buffer sums{words};
  ranks.all_reduce(sums.data(), count, sizeof(Word), own_stream());
  words.front() = words.back() = static_cast<Word>(addend * static_cast<Word>(ranks.size()));
  EXPECT_TRUE(sums.to_host() == words);
}

// The part from the first rank to the last has `longest` bytes. The others are short or empty.
void check_all_to_all(const communicator& ranks, std::size_t longest) {
  const auto part = [&](int from, int to) {
    return message(from, to, from == 0 && to == ranks.size() - 1 ? longest : (from + 2 * to) % 3 * 5);
  };
  std::vector<char> own, expected;
  std::vector<std::size_t> sent_offsets{0}, received_offsets{0};
  for (int other = 0; other < ranks.size(); ++other) {
    append(own, part(ranks.rank(), other)), sent_offsets.push_back(own.size());
    append(expected, part(other, ranks.rank())), received_offsets.push_back(expected.size());
  }
  const co::buffer sent{own};
  co::buffer<char> received(expected.size());
  ranks.all_to_all(sent.data(), sent_offsets, received.data(), received_offsets, own_stream());
  EXPECT_TRUE(received.to_host() == expected);
}

TEST_ON_RANKS(Engine, MakesEachExchange) {
  check_all_gather(ranks, 13);
  check_all_reduce<std::uint8_t>(ranks, 3);
  check_all_reduce<std::uint32_t>(ranks, 5);
  check_all_reduce<std::uint64_t>(ranks, 2);
  check_all_to_all(ranks, 100);
}

// A round has 64 MiB.
TEST_ON_RANKS(LargeExchanges, TakeSeveralRounds) {
  constexpr std::size_t round = std::size_t{1} << 26;
  check_all_gather(ranks, round / ranks.size() + 11);
  check_all_reduce<std::uint8_t>(ranks, round + 11);
  check_all_to_all(ranks, 2 * round / ranks.size() + 11);
}

TEST_ON_RANKS(Mpi, TakesAnyCommunicatorOfOneGroup) {
  if (chosen_engine() != engine::mpi) GTEST_SKIP() << "the engine is not MPI";
  EXPECT_EQ(refusal([] { co::mpi{MPI_COMM_NULL}; }), "cohort: mpi: the communicator is MPI_COMM_NULL");
  const int parity = ranks.rank() % 2;
  MPI_Comm half = MPI_COMM_NULL, both = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, parity, 0, &half);
  auto counts = stale<long long>(2);
  call(co::sharded::histogram, co::mpi{half}, co::buffer{std::vector{parity}}, counts);
  EXPECT_EQ(counts.to_host()[parity], (ranks.size() + 1 - parity) / 2);
  EXPECT_EQ(counts.to_host()[1 - parity], 0);
  if (ranks.size() > 1) {
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - parity, 0, &both);
    EXPECT_EQ(refusal([&] { co::mpi{both}; }), "cohort: mpi: the communicator is an intercommunicator");
    MPI_Comm_free(&both);
  }
  MPI_Comm_free(&half);
}

TEST(WithoutMpi, ItsEngineIsRefused) {
  if (chosen_engine() != engine::threads) GTEST_SKIP() << "MPI is running";
  EXPECT_EQ(refusal([] { co::mpi{MPI_COMM_WORLD}; }), "cohort: mpi: MPI is not running: call MPI_Init first");
}

// run.sh expects mpirun to report this rank, and to end the others.
TEST_ON_RANKS(DISABLED_Mpi, LosesARank) {
  recorder dying{ranks};
  dying.before_exchange = [&] {
    if (ranks.rank() == 1 && dying.seen.exchanges == 3) static_cast<void>(std::raise(SIGKILL));
  };
  every_call{dying}.sort().run();
  ADD_FAILURE() << "the sort has ended without a rank";
}

}  // namespace
}  // namespace support
