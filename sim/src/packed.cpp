// The parts of a word, taken out into integers that are too wide to overflow.
#include <cohort/sim/cuda/packed.hpp>

namespace cohort::detail::sim {
namespace {

using wide = long long;

struct layout {
  int bits;
  bool is_signed;

  [[nodiscard]] int count() const { return 32 / bits; }
  [[nodiscard]] wide mask() const { return (wide{1} << bits) - 1; }
  [[nodiscard]] wide least() const { return is_signed ? -(wide{1} << (bits - 1)) : 0; }
  [[nodiscard]] wide most() const { return least() + mask(); }
  [[nodiscard]] wide clamp(wide value) const { return value < least() ? least() : value > most() ? most() : value; }

  [[nodiscard]] wide part(unsigned word, int index) const {
    return (((word >> (index * bits)) - least()) & mask()) + least();
  }
};

layout layout_of(packing parts) {
  constexpr layout layouts[]{{8, true}, {8, false}, {16, true}, {16, false}, {32, true}, {32, false}};
  return layouts[static_cast<int>(parts)];
}

wide apply(packed_op op, wide a, wide b, layout of) {
  switch (op) {
    case packed_op::add: return a + b;
    case packed_op::sub: return a - b;
    case packed_op::saturating_add: return of.clamp(a + b);
    case packed_op::saturating_sub: return of.clamp(a - b);
    case packed_op::distance: return a < b ? b - a : a - b;
    case packed_op::average: return (a + b) / 2 + (a + b) % 2;  // Halves round away from zero.
    case packed_op::halving_add: return (a + b) >> 1;
    case packed_op::min: return a < b ? a : b;
    case packed_op::max: return a < b ? b : a;
    case packed_op::eq: return a == b ? -1 : 0;
    case packed_op::ne: return a != b ? -1 : 0;
    case packed_op::lt: return a < b ? -1 : 0;
    case packed_op::le: return a <= b ? -1 : 0;
    case packed_op::gt: return a > b ? -1 : 0;
    case packed_op::ge: break;
  }
  return a >= b ? -1 : 0;
}

}  // namespace

unsigned each_part(packing parts, packed_op op, unsigned a, unsigned b) {
  const layout of = layout_of(parts);
  wide word = 0;
  for (int i = 0; i < of.count(); ++i)
    word |= (apply(op, of.part(a, i), of.part(b, i), of) & of.mask()) << (i * of.bits);
  return static_cast<unsigned>(word);
}

unsigned total_distance(packing parts, unsigned a, unsigned b) {
  const layout of = layout_of(parts);
  wide sum = 0;
  for (int i = 0; i < of.count(); ++i) sum += apply(packed_op::distance, of.part(a, i), of.part(b, i), of);
  return static_cast<unsigned>(sum);
}

unsigned dot(packing parts, unsigned a, unsigned b) {
  const layout of = layout_of(parts), bytes{8, of.is_signed};
  wide sum = 0;
  for (int i = 0; i < of.count(); ++i) sum += of.part(a, i) * bytes.part(b, i);
  return static_cast<unsigned>(sum);
}

}  // namespace cohort::detail::sim
