// Atomics, intrinsics and vector types against serial values.
#include <climits>

#include "support.hpp"

// A program's own functions of CUDA's names, with results that tell them from the simulator's.
inline int __dp4a(int /*a*/, int /*b*/, int /*c*/) { return -1; }
inline float erfinvf(float /*x*/) { return -2; }
inline long long __float2ll_rn(float /*x*/) { return -3; }
inline float __tanhf(float /*x*/) noexcept { return -4; }

namespace {

static_assert(alignof(char2) == 2 && alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(float2) == 8);
static_assert(alignof(int3) == 4 && sizeof(int3) == 12 && alignof(float4) == 16);
static_assert(alignof(double2) == 16 && alignof(longlong4) == 16 && sizeof(double4) == 32);
static_assert(make_int4(1, 2, 3, 4).w == 4 && dim3{5}.z == 1);

__constant__ int addend = 2;
__device__ __noinline__ int called() { return addend; }
__host__ __device__ __forceinline__ int inlined() { return called(); }

TEST(Atomics, LoseNoUpdateBetweenBlocks) {
  int sum = 0, low = 0, down = 0;
  unsigned ring = 0, bits = 0, parity = 0, cleared = ~0U;
  unsigned long long wide = 0, high = 0;
  float single = 0;
  double real = 0;
  run({.grid = 50, .block = 100}, [&] {
    const unsigned rank = blockIdx.x * 100 + threadIdx.x;
    atomicAdd(&sum, inlined());
    atomicSub_block(&down, 1);
    atomicAdd_system(&wide, 1ULL << 32);
    atomicAdd(&single, 0.5F);
    atomicAdd(&real, 0.25);
    atomicMin(&low, -static_cast<int>(rank));
    atomicMax(&high, rank * (1ULL << 33));
    atomicInc(&ring, 6);
    atomicOr(&bits, 1U << rank % 20);
    atomicAnd(&cleared, ~(1U << rank % 20));
    atomicXor(&parity, rank + 1);
  });
  EXPECT_EQ(sum, 10000);
  EXPECT_EQ(down, -5000);
  EXPECT_EQ(wide, 5000ULL << 32);
  EXPECT_EQ(single, 2500);
  EXPECT_EQ(real, 1250);
  EXPECT_EQ(low, -4999);
  EXPECT_EQ(high, 4999ULL << 33);
  EXPECT_EQ(ring, 5000U % 7);
  EXPECT_EQ(bits, 0x000FFFFFU);
  EXPECT_EQ(cleared, 0xFFF00000U);
  EXPECT_EQ(parity, 5000U);
}

TEST(Atomics, ReturnTheOldValueAndWrap) {
  run({}, [] {
    int whole = INT_MAX;
    REQUIRE(atomicAdd(&whole, 1) == INT_MAX && whole == INT_MIN);
    REQUIRE(atomicCAS(&whole, 0, 5) == INT_MIN && whole == INT_MIN);
    REQUIRE(atomicCAS(&whole, INT_MIN, 5) == INT_MIN && whole == 5);
    unsigned count = 1;
    REQUIRE(atomicDec(&count, 9) == 1 && atomicDec(&count, 9) == 0 && atomicDec(&count, 4) == 9 && count == 4);
    float real = NAN;
    REQUIRE(isnan(atomicAdd(&real, 1)) && isnan(atomicExch(&real, 2)) && real == 2);
  });
}

TEST(Bits, AgreeWithSerialLoops) {
  for (unsigned long long seed = 0; seed < 200; ++seed) {
    const unsigned long long x = seed * 0x9E3779B97F4A7C15 >> seed % 64 << seed % 7;
    int ones = 0, lowest = 0, width = 0;
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; ++bit) {
      if ((x >> bit & 1) == 0) continue;
      if (ones++ == 0) lowest = bit + 1;
      width = bit + 1;
      reversed |= 1ULL << (63 - bit);
    }
    EXPECT_EQ(__popcll(x), ones);
    EXPECT_EQ(__ffsll(static_cast<long long>(x)), lowest);
    EXPECT_EQ(__clzll(static_cast<long long>(x)), 64 - width);
    EXPECT_EQ(__brevll(x), reversed);
    EXPECT_EQ(__brev(static_cast<unsigned>(x)), reversed >> 32);
  }
}

TEST(Bits, GiveKnownValues) {
  EXPECT_EQ(__popc(0xF0F0F0F0), 16);
  EXPECT_EQ(__clz(0), 32);
  EXPECT_EQ(__clz(-1), 0);
  EXPECT_EQ(__ffs(0x100), 9);
  EXPECT_EQ(__byte_perm(0x33221100, 0x77665544, 0x7052), 0x77005522U);
  EXPECT_EQ(__funnelshift_l(0xAABBCCDD, 0x11223344, 40), 0x223344AAU);
  EXPECT_EQ(__funnelshift_lc(0xAABBCCDD, 0x11223344, 40), 0xAABBCCDDU);
  EXPECT_EQ(__funnelshift_r(0xAABBCCDD, 0x11223344, 40), 0x44AABBCCU);
  EXPECT_EQ(__funnelshift_rc(0xAABBCCDD, 0x11223344, 40), 0x11223344U);
  EXPECT_EQ(__umulhi(~0U, ~0U), 0xFFFFFFFEU);
  EXPECT_EQ(__mulhi(-1, 1), -1);
  EXPECT_EQ(__umul64hi(1ULL << 63, 6), 3U);
  EXPECT_EQ(__float_as_uint(-2), 0xC0000000U);
  EXPECT_EQ(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)), -0.1);
}

TEST(Math, FollowsCudaAtTheEdges) {
  EXPECT_EQ(rsqrtf(4), 0.5F);
  EXPECT_FLOAT_EQ(__logf(__expf(2)), 2);
  EXPECT_EQ(__fdividef(1, 4), 0.25F);
  EXPECT_EQ(__saturatef(NAN), 0);
  EXPECT_EQ(__saturatef(3), 1);
  EXPECT_EQ(__float2int_rn(2.5F), 2);
  EXPECT_EQ(__float2int_rd(-0.5F), -1);
  EXPECT_EQ(__float2int_rz(1e20F), INT_MAX);
  EXPECT_EQ(__float2int_ru(-1e20F), INT_MIN);
  EXPECT_EQ(__float2int_rn(NAN), 0);
  EXPECT_EQ(min(NAN, 1.0F), 1);
  EXPECT_EQ(max(-1, 1U), UINT_MAX);
  EXPECT_EQ(min(-3LL, 2LL), -3);
}

TEST(CacheHints, MoveDataAndReportMisalignment) {
  float4 data[2]{{1, 2, 3, 4}, {}};
  run({}, [&] { __stcs(&data[1], __ldg(&data[0])); });
  EXPECT_EQ(data[1].w, 4);
  expect_report(launch({}, [&] { __ldcg(reinterpret_cast<const float4*>(&data[0].y)); }), {"misaligned"});
}

TEST(OwnFunctions, WinOverTheSimulators) {
  EXPECT_EQ(__dp4a(1, 1, 1), -1);
  EXPECT_EQ(erfinvf(0), -2);
  EXPECT_EQ(__float2ll_rn(0), -3);
  EXPECT_EQ(__tanhf(0), -4);
  EXPECT_EQ(__dp4a(0x0201U, 0x0403U, 5U), 16U);
}

TEST(Assumptions, AreReportedWhenFalse) {
  const auto below_40 = [] { __builtin_assume(threadIdx.x < 40); };
  run({.block = 40}, below_40);
  expect_report(launch({.block = 41}, below_40), {"__builtin_assume is false", "builtin_test.cpp:", "40"});

  alignas(16) char bytes[32]{};
  run({}, [&] { REQUIRE(__builtin_assume_aligned(bytes + 20, 16, 4) == bytes + 20); });
  expect_report(launch({}, [&] { __builtin_assume_aligned(bytes + 8, 16); }), {"__builtin_assume_aligned is false"});
}

TEST(Clock, LetsOtherThreadsRun) {
  volatile bool done = false;
  run({.block = 64}, [&] {
    if (threadIdx.x == 63) done = true;
    const long long start = clock64();
    while (!done) REQUIRE(clock64() >= start);
  });
}

TEST(Rounding, LeavesTheCpusModeAlone) {
  const volatile float tiny = 0x1p-30F;
  EXPECT_EQ(__fadd_ru(1, tiny), 1 + 0x1p-23F);
  EXPECT_EQ(1 + tiny, 1);
}

TEST(Atomics, OfEveryWidthAndOrderLoseNoUpdate) {
  ulonglong2 both{};
  float4 sums{};
  int ordered = 0;
  run({.grid = 8, .block = 32}, [&] {
    ulonglong2 seen{}, before{};
    do {
      before = seen;
      seen = atomicCAS(&both, before, ulonglong2{before.x + 1, before.y + 2});
    } while (seen.x != before.x);
    atomicAdd(&sums, {1, 2, 3, 4});
    __nv_atomic_add(&ordered, 1, __NV_ATOMIC_RELEASE);
    while (__nv_atomic_load_n(&ordered, __NV_ATOMIC_ACQUIRE) < 32) {
    }
  });
  EXPECT_EQ(both.y, 512U);
  EXPECT_EQ(sums.w, 1024);
  EXPECT_EQ(ordered, 256);
  expect_report(launch({}, [&] { atomicExch(reinterpret_cast<ulonglong2*>(&sums.z), both); }), {"misaligned"});
}

}  // namespace
