// The rows of the integer, SIMD and DPX intrinsics.
#pragma once

#include "trial.hpp"

namespace functions {

// clang-format off
#define SIMD_OF_SIGN(sign, parts)                                                                             \
  EXACT(__vadd##sign##s##parts(x, y)) EXACT(__vsub##sign##s##parts(x, y))                                     \
  EXACT(__vabsdiff##sign##parts(x, y)) EXACT(__vsad##sign##parts(x, y)) EXACT(__vavg##sign##parts(x, y))      \
  EXACT(__vmin##sign##parts(x, y)) EXACT(__vmax##sign##parts(x, y))                                           \
  SIMD_TEST(lt##sign##parts) SIMD_TEST(le##sign##parts) SIMD_TEST(gt##sign##parts) SIMD_TEST(ge##sign##parts)
#define SIMD_TEST(name) EXACT(__vcmp##name(x, y)) EXACT(__vset##name(x, y))
#define SIMD_BINARY(parts)                                                                \
  SIMD_OF_SIGN(s, parts) SIMD_OF_SIGN(u, parts) SIMD_TEST(eq##parts) SIMD_TEST(ne##parts) \
  EXACT(__vadd##parts(x, y)) EXACT(__vsub##parts(x, y)) EXACT(__vhaddu##parts(x, y))
#define SIMD_UNARY(parts)                                                                             \
  EXACT(__vabs##parts(x)) EXACT(__vabsss##parts(x)) EXACT(__vneg##parts(x)) EXACT(__vnegss##parts(x))

#define DPX(type)                                                     \
  EXACT(__vimin3_##type(x, y, z)) EXACT(__vimax3_##type(x, y, z))     \
  EXACT(__viaddmin_##type(x, y, z)) EXACT(__viaddmax_##type(x, y, z))
#define DPX_RELU(type) DPX(type##_relu) EXACT(__vimin_##type##_relu(x, y)) EXACT(__vimax_##type##_relu(x, y))
#define DPX_WINNER(name) STEPS(name, 0, bool wins; const bits won = name(x, y, &wins); return 2 * won + wins;)
#define DPX_WINNERS(name)                                                                                          \
  STEPS(name, 0, bool high, low; const bits won = name(x, y, &high, &low); return 4 * won + 2 * bits{high} + low;)

#define DOTS(Halfwords, Bytes)                                                  \
  EXACT(__dp4a(x, y, z)) EXACT(__dp4a(as<Bytes>(x), as<Bytes>(y), z))           \
  EXACT(__dp2a_lo(x, y, z)) EXACT(__dp2a_lo(as<Halfwords>(x), as<Bytes>(y), z)) \
  EXACT(__dp2a_hi(x, y, z)) EXACT(__dp2a_hi(as<Halfwords>(x), as<Bytes>(y), z))

__device__ inline void packed_rows(trial& shared) {
  { WITH(unsigned, every_byte) SIMD_UNARY(4) }
  { WITH(unsigned, every_halfword) SIMD_UNARY(2) }
  { WITH(unsigned, byte_pairs) SIMD_BINARY(4) }
  {
    WITH(unsigned, words)
    SIMD_BINARY(2) DPX(u32) DPX(u16x2) DPX(s16x2) DPX_RELU(s16x2) DOTS(ushort2, uchar4)
    DPX_WINNER(__vibmin_u32) DPX_WINNERS(__vibmin_u16x2) DPX_WINNERS(__vibmin_s16x2)
    DPX_WINNER(__vibmax_u32) DPX_WINNERS(__vibmax_u16x2) DPX_WINNERS(__vibmax_s16x2)
  }
  { WITH(int, words) DPX(s32) DPX_RELU(s32) DPX_WINNER(__vibmin_s32) DPX_WINNER(__vibmax_s32) DOTS(short2, char4) }
}

__device__ inline void integer_rows(trial& shared) {
  { WITH(unsigned short, every_halfword) EXACT(__nv_bswap16(x)) }
  {
    WITH(int, words)
    EXACT(__mul24(x, y)) EXACT(__mulhi(x, y)) EXACT(__hadd(x, y)) EXACT(__rhadd(x, y)) EXACT(__sad(x, y, z))
    EXACT(__clz(x)) EXACT(__ffs(x)) EXACT(__fns(x, y & 31, z % 8)) EXACT(__fns(x, y & 31, z % 33))
  }
  {
    WITH(unsigned, words)
    EXACT(__umul24(x, y)) EXACT(__umulhi(x, y)) EXACT(__uhadd(x, y)) EXACT(__urhadd(x, y)) EXACT(__usad(x, y, z))
    EXACT(umin(x, y)) EXACT(umax(x, y)) EXACT(__nv_bswap32(x)) EXACT(__popc(x)) EXACT(__brev(x))
    EXACT(__byte_perm(x, y, z)) EXACT(__funnelshift_l(x, y, z)) EXACT(__funnelshift_lc(x, y, z))
    EXACT(__funnelshift_r(x, y, z)) EXACT(__funnelshift_rc(x, y, z))
    EXACT(__uni_sync(~0U, x == 1))
  }
  {
    WITH(long long, longs)
    EXACT(llmin(x, y)) EXACT(llmax(x, y)) EXACT(__mul64hi(x, y)) EXACT(__clzll(x)) EXACT(__ffsll(x))
  }
  {
    WITH(unsigned long long, longs)
    EXACT(ullmin(x, y)) EXACT(ullmax(x, y)) EXACT(__umul64hi(x, y)) EXACT(__nv_bswap64(x)) EXACT(__popcll(x))
    EXACT(__brevll(x))
  }
}
// clang-format on

}  // namespace functions
