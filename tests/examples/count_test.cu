#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <ostream>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "count/commonest.hpp"
#include "support/values.hpp"

namespace counting {

void PrintTo(const ranked_word& each, std::ostream* out) { *out << each.count << ' ' << each.spelling; }

// Words collide in every round, unless their lengths differ modulo Values.
template <unsigned Values>
struct weak_hash {
  using state = unsigned;

  long long round;

  [[nodiscard]] __device__ state of_byte(unsigned char /*byte*/) const { return 1; }
  __device__ state operator()(state first, state then) const { return first + then; }
  [[nodiscard]] __device__ static unsigned finish(state whole) { return whole % Values; }
};

namespace {

constexpr long long all_words = 1 << 20;
constexpr int many_words = support::watches_for_races ? 6'000 : 30'000;

text on_device(const std::string& bytes) { return text{std::vector<unsigned char>(bytes.begin(), bytes.end())}; }

std::vector<ranked_word> rank_serially(const std::string& bytes) {
  std::vector<ranked_word> ranking;
  std::map<std::string, std::size_t> places;
  std::istringstream in{bytes};
  for (std::string each; in >> each;) {
    const auto [place, is_new] = places.emplace(each, ranking.size());
    if (is_new) ranking.push_back({each, 0});
    ++ranking[place->second].count;
  }
  std::ranges::stable_sort(ranking, std::ranges::greater{}, &ranked_word::count);
  return ranking;
}

template <class Hash>
void expect_exact(const std::string& bytes, long long batch_words = 1 << 15) {
  EXPECT_EQ(commonest_words<Hash>(on_device(bytes), all_words, batch_words), rank_serially(bytes));
}

std::string random_text(int words, int most_letters) {
  std::mt19937 source{1};  // NOLINT(cert-msc51-cpp)
  std::string bytes;
  for (int i = 0; i < words; ++i) {
    for (auto letters = 1 + source() % most_letters; letters > 0; --letters) bytes += "a\0\xff"[source() % 3];
    bytes += std::string(1 + source() % 2, " \t\n\v\f\r"[source() % 6]);
  }
  return bytes;
}

// Two words with one hash in the first round. Among so many, about 16 pairs have.
std::pair<std::string, std::string> find_collision() {
  constexpr long long size = 1 << 18, letters = 12;
  std::mt19937 source{1};  // NOLINT(cert-msc51-cpp)
  std::string bytes;
  std::vector<word> words(size);
  for (long long i = 0; i < size * letters; ++i) bytes += static_cast<char>('a' + source() % 26);
  for (long long i = 0; i < size; ++i) words[i] = {i * letters, (i + 1) * letters, 1};
  const auto hashes = hash_words(on_device(bytes), word_list{words}.data(), size, polynomial_hash{0}).to_host();
  std::map<unsigned, long long> seen;
  for (long long i = 0; i < size; ++i) {
    const auto [earlier, is_new] = seen.emplace(hashes[i], i);
    if (!is_new) return {bytes.substr(earlier->second * letters, letters), bytes.substr(i * letters, letters)};
  }
  return {};
}

TEST(CommonestWords, MatchASerialCount) { expect_exact<polynomial_hash>(random_text(many_words, 9)); }

TEST(CommonestWords, DoNotDependOnTheBatches) {
  for (const long long batch_words : {1, 7, 20, 39, 40, 41})
    expect_exact<polynomial_hash>(random_text(40, 2), batch_words);
  expect_exact<polynomial_hash>(random_text(many_words, 9), many_words / 30 * 7);
}

TEST(CommonestWords, KeepInterleavedCollisionsApart) {
  for (const char* bytes : {"a b a", "a b a b b", "a b c b c a c", "ab a abc ab a"}) expect_exact<weak_hash<1>>(bytes);
  expect_exact<weak_hash<1>>(random_text(5000, 2));
  expect_exact<weak_hash<2>>(random_text(5000, 3), 2000);
}

TEST(CommonestWords, CompareEveryByteOfLongWords) {
  const std::string plain(10'000, 'x');
  std::string bytes = plain + ' ';
  for (const std::size_t at : {0, 31, 32, 33, 5000, 9983, 9984, 9999, 32, 9999, 9999}) {
    bytes += std::string{plain}.replace(at, 1, "y") + ' ' + plain + ' ';
  }
  expect_exact<weak_hash<1>>(bytes + plain + "x " + plain.substr(1));
}

TEST(CommonestWords, KeepARealCollisionApart) {
  const auto [a, b] = find_collision();
  ASSERT_NE(a, b);
  expect_exact<polynomial_hash>(a + ' ' + b + ' ' + a + ' ' + b + ' ' + b);

  // Words of one length that are made of those two collide as well.
  std::string bytes;
  for (int i = 0; i < 1000; ++i) {
    for (int part = 0; part < 8; ++part) bytes += (i * i >> part) % 2 == 0 ? a : b;
    bytes += ' ';
  }
  expect_exact<polynomial_hash>(bytes);
}

}  // namespace
}  // namespace counting
