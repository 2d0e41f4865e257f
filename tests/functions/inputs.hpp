// The bits of each function's arguments: edge values, and then seeded ones. Only integers take part in making them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace functions {

using bits = std::uint64_t;

struct arguments {
  bits x, y, z;
};

/// A 16-bit format fills both halves of a word, so that it serves for pairs too. A sample is of moderate numbers.
enum class domain : unsigned char {
  every_byte,
  every_halfword,
  byte_pairs,
  words,
  longs,
  halves,
  bfloats,
  floats,
  doubles,
  half_sample,
  bfloat_sample,
  float_sample,
  double_sample,
  count
};

/// A multiple of the warp's size, as the size of every domain is.
inline constexpr std::size_t seeded_cases = 4096;
inline constexpr std::size_t most_cases = 65536;

class input_maker {
 public:
  std::vector<arguments> make(domain which) {
    switch (which) {
      case domain::every_byte: return counting(256, [](bits i) { return i | (255 - i) << 8 | i * 0x0307 << 16; });
      case domain::every_halfword: return counting(most_cases, [](bits i) { return i | (65535 - i) << 16; });
      case domain::byte_pairs: return byte_pairs();
      case domain::words: return integers(32);
      case domain::longs: return integers(64);
      case domain::halves: return paired(reals({5, 10}));
      case domain::bfloats: return paired(reals({8, 7}));
      case domain::floats: return reals({8, 23});
      case domain::doubles: return reals({11, 52});
      case domain::half_sample: return paired(sample({5, 10}));
      case domain::bfloat_sample: return paired(sample({8, 7}));
      case domain::float_sample: return sample({8, 23});
      default: return sample({11, 52});
    }
  }

 private:
  struct format {
    int exponent_bits, fraction_bits;

    [[nodiscard]] bits unit() const { return bits{1} << fraction_bits; }
    [[nodiscard]] bits sign() const { return unit() << exponent_bits; }
    [[nodiscard]] bits infinity() const { return sign() - unit(); }
    [[nodiscard]] bits one() const { return sign() / 2 - unit(); }
  };

  bits below(bits bound) { return random_() % bound; }

  // Often ends in many zeros or ones, which makes exact results, ties and their neighbours.
  bits ragged() {
    const bits zeros = below(64), kept = random_() >> zeros << zeros;
    return kept + below(3) - 1;
  }

  bits fraction(format of) {
    const bits zeros = below(of.fraction_bits + 1), kept = random_() << zeros;
    return (kept + (below(4) == 0 ? below(3) - 1 : 0)) % of.unit();
  }

  // Its exponent is at most `reach` from that of `centre`.
  bits near(format of, bits centre, bits reach) {
    const bits exponent = (centre / of.unit() + below(2 * reach + 1) - reach) * of.unit() & of.infinity();
    const bits magnitude = exponent | fraction(of);
    return magnitude | (below(3) == 0 ? of.sign() : 0);
  }

  static std::vector<bits> edges(format of) {
    const bits one = of.one(), unit = of.unit(), infinity = of.infinity();
    std::vector<bits> all;
    for (const bits edge : {bits{0}, bits{1}, unit - 1, unit, one - unit, one - 1, one, one + 1, one + unit / 2,
                            one + unit, infinity - 1, infinity, infinity + unit / 2}) {
      all.insert(all.end(), {edge, edge | of.sign()});
    }
    return all;
  }

  template <class Seeded>
  std::vector<arguments> filled(std::vector<arguments> all, Seeded seeded) {
    while (all.size() < seeded_cases) all.push_back(seeded());
    return all;
  }

  std::vector<arguments> every_pair(const std::vector<bits>& values) {
    std::vector<arguments> all;
    for (const bits x : values) {
      for (const bits y : values) all.push_back({x, y, values[below(values.size())]});
    }
    return all;
  }

  static std::vector<arguments> counting(bits count, bits (*spread)(bits)) {
    std::vector<arguments> all(count);
    for (bits i = 0; i < count; ++i) all[i].x = spread(i);
    return all;
  }

  // Every pair of bytes meets in one of the four places of a word.
  std::vector<arguments> byte_pairs() {
    std::vector<arguments> all;
    for (bits x = 0; x < 256; ++x) {
      for (bits y = 0; y < 64; ++y) all.push_back({x * 0x01010101, y * 0x01010101 + 0xC0804000, random_()});
    }
    return all;
  }

  std::vector<arguments> integers(int width) {
    const bits middle = bits{1} << width / 2;
    const bits halves[]{0, 1, middle / 2 - 1, middle / 2, middle / 2 + 1, middle - 1};
    std::vector<bits> values;
    for (const bits high : halves) {
      for (const bits low : halves) values.push_back(high * middle + low);
    }
    const auto seeded = [&] {
      const bits shift = 64 - width + below(width), magnitude = ragged() >> shift;
      return below(2) == 0 ? magnitude : 0 - magnitude;
    };
    return filled(every_pair(values), [&] { return arguments{seeded(), seeded(), seeded()}; });
  }

  // Exponents lie anywhere, or within the reach of the narrower types, or close enough for sums to cancel.
  std::vector<arguments> reals(format of) {
    constexpr bits reaches[]{2, 12, 34, 66, 160, 1024};
    const auto beside = [&](bits centre) { return near(of, centre, reaches[below(std::size(reaches))]); };
    return filled(every_pair(edges(of)), [&] {
      const bits x = beside(of.one());
      return arguments{x, beside(below(2) == 0 ? x : of.one()), beside(x)};
    });
  }

  std::vector<arguments> sample(format of) {
    const auto moderate = [&] {
      const bits exponent = near(of, of.one() - of.unit(), below(4) == 0 ? 10 : 3);
      return exponent ^ below(of.unit());
    };
    std::vector<arguments> all;
    for (const bits x : edges(of)) all.push_back({x, moderate(), moderate()});
    all.insert(all.end(), {{0, 0, 0}, {of.infinity(), of.infinity() + 1, 0}});
    return filled(all, [&] { return arguments{moderate(), moderate(), moderate()}; });
  }

  static std::vector<arguments> paired(const std::vector<arguments>& singles) {
    std::vector<arguments> all;
    for (std::size_t i = 0; i < singles.size(); ++i) {
      const arguments low = singles[i], high = singles[(i * 33 + 1) % singles.size()];
      all.push_back({low.x | high.x << 16, low.y | high.y << 16, low.z | high.z << 16});
    }
    return all;
  }

  std::mt19937_64 random_{1};
};

}  // namespace functions
