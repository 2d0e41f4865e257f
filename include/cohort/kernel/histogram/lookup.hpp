// Tables in shared memory that spare a block most of a rule's work. The host sizes them, and one of no size is not
// used.
#pragma once

#include <cohort/coop/partition_point.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/histogram/binning.hpp>
#include <cohort/target/arithmetic.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

struct lookup_sizes {
  unsigned patterns = 0;  // a bin for each value of a 16-bit sample
  unsigned cells = 0;     // see edge_guide
  unsigned edges = 0;     // copies, of up to 8 bytes

  COHORT_ANYWHERE unsigned cell_bytes() const { return cells > 0 ? (cells + 2) * unsigned{sizeof(unsigned)} : 0; }
  COHORT_ANYWHERE unsigned bytes() const { return patterns * 2 + cell_bytes() + edges * 8; }
};

// The inner edges' range is cut into equal cells, and a table says how many edges lie before each. A sample then
// searches only the edges in its own cell. That is exact however cells are rounded, since samples and edges find theirs
// by the same function, which never falls.
template <class Sample, class Edges>
class edge_guide {
  using Edge = value_at<Edges>;
  using Key = choose<sizeof(Sample) <= 4 && sizeof(Edge) <= 4, float, double>;

 public:
  template <int Threads>
  COHORT_DEVICE edge_guide(block<Threads> group, const Edges& edges, unsigned bins, lookup_sizes sizes,
                           unsigned char* memory)
      : edges_(edges),
        bins_(bins),
        cells_(sizes.cells),
        before_(reinterpret_cast<unsigned*>(memory)),
        first_(edge(0)),
        last_(edge(bins)) {
    if (cells_ == 0) return;
    choose_scale();
    for (auto cell = static_cast<unsigned>(group.rank()); cell <= cells_; cell += Threads) before_[cell] = 0;
    group.sync();
    auto* copies = sizes.edges > 0 ? reinterpret_cast<Edge*>(memory + sizes.cell_bytes()) : nullptr;
    for (auto i = static_cast<unsigned>(group.rank()) + 1; i < bins; i += Threads) {
      const Edge own = edge(i);
      if (copies != nullptr) copies[i] = own;
      // Edges that are out of order may name a cell twice.
      const unsigned end = i + 1 < bins ? cell_of(edge(i + 1)) : cells_;
      for (unsigned cell = cell_of(own) + 1; cell <= end; ++cell) target::atomic_max(before_ + cell, i);
    }
    copies_ = copies;
    group.sync();
  }

  COHORT_DEVICE unsigned operator()(Sample sample) const {
    if (!at_most(first_, sample) || !at_most(sample, last_)) return no_bin;
    unsigned low = 0;
    unsigned high = bins_ - 1;
    if (cells_ > 0) {
      const unsigned* before = before_ + cell_of(sample);
      low = before[0], high = before[1];
    }
    return partition_point(thread{}, low, high, [&](unsigned bin) {
      return at_most(copies_ != nullptr ? copies_[bin + 1] : edge(bin + 1), sample);
    });
  }

 private:
  COHORT_DEVICE Edge edge(unsigned i) const { return edges_[i]; }

  // The leading bits of a positive float grow as its logarithm does.
  COHORT_DEVICE static Key logarithm(Key x) {
    return static_cast<Key>(x > 0 ? to_words(x).word[sizeof(Key) / 4 - 1] : 0);
  }

  // Cells are equal on the scale that puts the middle edge nearer to the middle.
  COHORT_DEVICE void choose_scale() {
    const Key low = convert<Key>(edge(1));
    const Key middle = convert<Key>(edge(bins_ / 2));
    const Key high = convert<Key>(edge(bins_ - 1));
    const Key straight = (middle - low) / (high - low);
    const Key curved = (logarithm(middle) - logarithm(low)) / (logarithm(high) - logarithm(low));
    is_curved_ = low > 0 && straight + curved < 1;
    low_ = is_curved_ ? logarithm(low) : low;
    scale_ = static_cast<Key>(cells_) / ((is_curved_ ? logarithm(high) : high) - low_);
    if (!(scale_ > 0 && scale_ < highest<Key>())) low_ = scale_ = 0;
  }

  template <class T>
  COHORT_DEVICE unsigned cell_of(T value) const {
    const Key key = convert<Key>(value);
    return min_of(target::saturated(((is_curved_ ? logarithm(key) : key) - low_) * scale_), cells_ - 1);
  }

  Edges edges_;
  unsigned bins_;
  unsigned cells_;
  unsigned* before_;
  const Edge* copies_ = nullptr;
  Edge first_, last_;
  Key low_ = 0, scale_ = 0;
  bool is_curved_ = false;
};

template <class Sample, int Threads, class Rule>
COHORT_DEVICE auto guided(block<Threads> /*group*/, const Rule& rule, unsigned bins, lookup_sizes /*sizes*/,
                          unsigned char* /*memory*/) {
  return [&rule, bins](Sample sample) { return rule(sample, bins); };
}

template <class Sample, int Threads, class Edges>
COHORT_DEVICE auto guided(block<Threads> group, const edge_bins<Edges>& rule, unsigned bins, lookup_sizes sizes,
                          unsigned char* memory) {
  static_assert(arithmetic<Sample>, "cohort: a histogram's samples are numbers");
  return edge_guide<Sample, Edges>{group, rule.edges, bins, sizes, memory};
}

// Works out the bin of every 16-bit pattern once. There are fewer than 65,535 bins.
template <class Sample>
class pattern_table {
 public:
  template <int Threads, class Find>
  COHORT_DEVICE pattern_table(block<Threads> group, const Find& find, unsigned char* memory)
      : bins_(reinterpret_cast<unsigned short*>(memory)) {
    COHORT_NO_UNROLL
    for (int pattern = group.rank(); pattern < 1 << 16; pattern += Threads) {
      bins_[pattern] =
          static_cast<unsigned short>(min_of(find(from_bytes<Sample>(static_cast<unsigned short>(pattern))), 0xffffU));
    }
    group.sync();
  }

  COHORT_DEVICE unsigned operator()(Sample sample) const { return bins_[from_bytes<unsigned short>(sample)]; }

 private:
  unsigned short* bins_;
};

}  // namespace cohort::detail
