"""Ordinary kernels on the simulator. Each is written for a GPU, and none needs one."""

import enum
import math
import os
import runpy
from types import ModuleType

import numpy as np
import pytest
from cohort import coop
from llvmlite import ir
from numba import cuda
from numba.cuda import libdevice
from numba.cuda.extending import intrinsic

random = np.random.default_rng(8)
ALL = 0xFFFFFFFF


def test_the_example():
    assert runpy.run_module("without_a_gpu")["count"][0] == 149


def test_forall_covers_its_tasks_with_whole_blocks():
    @coop.simulate
    def count(threads):
        cuda.atomic.add(threads, 0, 1)

    for arguments, wanted in {(0,): 0, (256,): 256, (257,): 512, (33, 32): 64}.items():
        threads = np.zeros(1, np.int32)
        count.forall(*arguments)(threads)
        assert threads[0] == wanted
    with pytest.raises(ValueError, match="ntasks"):
        count.forall(-1)


@cuda.jit(device=True)
def tile_product(a, b, x, y):
    total = np.float32(0)
    for k in range(8):
        total += a[y, k] * b[k, x]
    return total


helpers = ModuleType("helpers")
helpers.tile_product = tile_product


def test_a_tiled_product_in_three_dimensions():
    @cuda.jit
    def product(a, b, out):
        left, right = cuda.shared.array((8, 8), np.float32), cuda.shared.array((8, 8), np.float32)
        column, row, batch = cuda.grid(3)
        x, y = cuda.threadIdx.x, cuda.threadIdx.y
        for start in range(0, a.shape[2], 8):
            left[y, x], right[y, x] = a[batch, row, start + x], b[start + y, column]
            cuda.syncthreads()
            out[batch, row, column] += helpers.tile_product(left, right, x, y)
            cuda.syncthreads()

    a, b = random.integers(0, 9, (2, 16, 32)).astype("f4"), random.integers(0, 9, (24, 32)).astype("f4").T
    for seed in (None, 1, 2):
        out = np.zeros((2, 16, 24), "f4")
        coop.simulate(product, seed=seed)[(3, 2, 2), (8, 8)](a, b, out)
        assert np.array_equal(out, a @ b)
    assert not tile_product.overloads
    assert "COHORT_SIM_SEED" not in os.environ


def test_each_compilers_device_functions_and_dynamic_shared_memory(compiler):
    cuda = compiler.cuda

    @cuda.jit(device=True)
    def square(n):
        return n * n

    @cuda.jit(device=True, inline="always")
    def fourth(n):
        return square(square(n))

    @cuda.jit
    def reverse(values, facts):
        fixed, dynamic = cuda.shared.array(3, np.uint8), cuda.shared.array(0, np.int32)
        own, i = cuda.local.array(2, np.int32), cuda.threadIdx.x
        own[1] = values[i]
        dynamic[i] = own[1]
        cuda.syncthreads()
        values[i] = dynamic[cuda.blockDim.x - 1 - i]
        facts[0], facts[1], facts[2] = len(dynamic), fixed[2], fourth(3)

    values, facts = np.arange(50, dtype="i4"), np.zeros(3, "i8")
    coop.simulate(reverse)[1, 50, 0, 200](values, facts)
    assert values.tolist() == list(range(49, -1, -1))
    assert facts.tolist() == [50, 0xCD, 81]


def test_barriers_shuffles_and_votes():
    def kernel(values, out):
        i = cuda.threadIdx.x
        x, odd = values[i], np.int32(values[i] & 1)
        out[0, i], out[1, i] = cuda.shfl_sync(ALL, x, 3), cuda.shfl_xor_sync(ALL, x * 2.0**40, 5) / 2.0**40
        out[2, i], out[3, i] = cuda.shfl_up_sync(ALL, x, 2), cuda.shfl_down_sync(ALL, x, 2)
        out[4, i], out[5, i] = np.uint32(cuda.ballot_sync(ALL, odd)), np.uint32(cuda.match_any_sync(ALL, x))
        out[6, i] = cuda.all_sync(ALL, x >= 0) + 2 * cuda.any_sync(ALL, x > 99) + 4 * cuda.eq_sync(ALL, x > 99)
        out[7, i] = cuda.syncthreads_count(odd) + 100 * cuda.syncthreads_and(odd) + 1000 * cuda.syncthreads_or(odd)
        out[8, i] = cuda.match_all_sync(ALL, i // 32)[1] + 2 * cuda.match_all_sync(ALL, x)[1]
        cuda.syncwarp()
        if cuda.laneid < 5:
            out[9, i] = cuda.activemask() + cuda.popc(cuda.lanemask_lt()) * cuda.warpsize

    values, out = random.integers(0, 9, 64, "i4"), np.zeros((10, 64), "i8")
    coop.simulate(kernel)[1, 64](values, out)
    for i, found in enumerate(out.T.tolist()):
        lane, warp = i % 32, values[i // 32 * 32 :][:32].tolist()
        sources = 3, lane ^ 5, lane - 2 if lane >= 2 else lane, lane + 2 if lane < 30 else lane
        masks = sum((x & 1) << j for j, x in enumerate(warp)), sum((x == warp[lane]) << j for j, x in enumerate(warp))
        votes = 5, (values & 1).sum() + 1000, 1, 31 + 32 * lane if lane < 5 else 0
        assert found == [*(warp[j] for j in sources), *masks, *votes]


@pytest.mark.parametrize(("signed", "unsigned", "real"), [("i4", "u4", "f4"), ("i8", "u8", "f8")])
def test_atomics(signed, unsigned, real):
    def kernel(values, ints, words, reals):
        x = values[cuda.grid(1)]
        cuda.atomic.add(ints, 0, x), cuda.atomic.sub(ints, 1, x), cuda.atomic.min(ints, 2, x)
        cuda.atomic.max(ints, 3, x), cuda.atomic.xor(ints, 4, x), cuda.atomic.or_(ints, 5, x & 12)
        cuda.atomic.inc(words, 0, 6), cuda.atomic.dec(words, 1, 6), cuda.atomic.max(words, 2, x)
        cuda.atomic.min(words, 3, x), cuda.atomic.and_(words, 4, x | 5)
        cuda.atomic.add(reals, 0, x), cuda.atomic.sub(reals, 1, x), cuda.atomic.min(reals, 2, x)
        cuda.atomic.max(reals, 3, x), cuda.atomic.nanmax(reals, 4, x), cuda.atomic.nanmin(reals, 5, x)
        while cuda.atomic.cas(ints, 6, 0, 1) != 0:
            cuda.nanosleep(8)
        before = ints[7]
        cuda.threadfence()
        ints[7] = before + 1
        cuda.atomic.exch(ints, 6, 0)

    values, ints = random.integers(-99, 99, 120).astype(signed), np.zeros(8, signed)
    words, reals = np.array([0, 0, 0, 999, 7], unsigned), np.array([0, 0, 0, np.nan, np.nan, np.nan], real)
    coop.simulate(kernel)[3, 40](values, ints, words, reals)
    total, least, most, bits = values.sum(), values.min(), values.max(), values.astype(unsigned)
    assert ints.tolist() == [total, -total, least, most, np.bitwise_xor.reduce(values), 12, 0, 120]
    assert words.tolist() == [120 % 7, -120 % 7, bits.max(), bits.min(), 5]
    assert np.array_equal(reals, [total, -total, least, np.nan, most, least], equal_nan=True)


TABLE = np.array([3.0, 5.0, 7.0])


@cuda.jit(device=True)
def factorial(n):
    if n < 2:
        return 1
    return n * factorial(n - 1)


def test_math_and_halves():
    @cuda.jit
    def kernel(values, halves, out):
        i = cuda.grid(1)
        x = values[i]
        out[0, i], out[1, i] = math.exp(x) + math.erf(x), math.atan2(x, 2.0) ** 3
        out[2, i], out[3, i] = math.frexp(x)[0], libdevice.rsqrt(x) + libdevice.fast_expf(np.float32(0))
        out[4, i] = round(x * 9) + cuda.ffs(i) + cuda.clz(np.int32(i)) + math.isnan(x) + math.isinf(x / 0)
        out[5, i] = cuda.const.array_like(TABLE)[i % 3] + values.reshape(4, 8)[1, 0] + cuda.ldcv(values, i)
        out[7, i] = factorial(i % 9)
        cuda.stcs(out, (6, i), np.int8(halves[i]) + np.float32(halves[i] * np.float16(i)))
        halves[i] = x

    values, halves, out = random.random(32) + 0.1, np.full(32, 1.25, "f2"), np.zeros((8, 32))
    coop.simulate(kernel)[1, 32](values, halves, out)
    for i, x in enumerate(values.tolist()):
        counts = round(x * 9) + (i & -i).bit_length() + 32 - i.bit_length() + 1
        powers = math.exp(x) + math.erf(x), math.atan2(x, 2) ** 3, math.frexp(x)[0], x**-0.5 + 1
        others = TABLE[i % 3] + values[8] + x, 1 + 1.25 * i, math.factorial(i % 9)
        assert out[:, i] == pytest.approx([*powers, counts, *others], rel=1e-12)
    assert np.array_equal(halves, values.astype("f2"))


class Colour(enum.IntEnum):
    RED = 7


def test_arguments_of_every_kind_and_print(capfd):
    def kernel(out, flag, small, real, pair, number, colour, record):
        out[0] = flag + small + real + pair[0] + pair[1][-1] + number.imag + colour.value + record.weight
        print("100% of", small, real, flag, (np.uint8(200), 2), cuda.blockDim)

    out, records = np.zeros(1), np.array([(1, 0.25)], [("id", "i8"), ("weight", "f8")])
    pair = (10, np.arange(5)[::-2])
    coop.simulate(kernel)[1, 1](out, True, np.int8(-3), np.float32(0.5), pair, 2 + 4j, Colour.RED, records[0])
    assert out[0] == 1 - 3 + 0.5 + 10 + 0 + 4 + 7 + 0.25
    assert capfd.readouterr().out == "100% of -3 0.500000 True (200, 2) (1, 1, 1)\n"


def test_a_grids_barrier_and_linked_source():
    source = cuda.CUSource(
        'extern "C" __device__ int reversed(unsigned* out, unsigned x) { *out = __brev(x); return 0; }'
    )
    backwards = cuda.declare_device("reversed", "uint32(uint32)", link=source)

    def kernel(values):
        i = cuda.grid(1)
        x = values[cuda.gridsize(1) - 1 - i]
        cuda.cg.this_grid().sync()
        values[i] = backwards(x) >> 24

    values = np.arange(256, dtype="u4")
    coop.simulate(kernel)[8, 32](values)
    assert values.tolist() == [int(f"{x:08b}"[::-1], 2) for x in range(255, -1, -1)]


def test_a_deadlock_names_the_line_and_can_be_excused():
    def early(out, count):
        if cuda.threadIdx.x >= count:
            return
        out[0] = cuda.syncthreads_count(1)

    out, simulated = np.zeros(1), coop.simulate(early)
    with pytest.raises(RuntimeError, match=rf"(?s)early, .*deadlock.*py:{early.__code__.co_firstlineno + 3}\n.*exited"):
        simulated[1, 64](out, 40)
    simulated[1, 64](out, 64)
    assert out[0] == 64
    coop.simulate(early, exited="excuse")[1, 64](out, 40)
    assert out[0] == 40


class Refused(Exception):
    pass


@cuda.jit(device=True)
def positive(x):
    if x < 0:
        raise Refused("negative", 3)
    return x


def test_exceptions_and_reports():
    @cuda.jit(debug=True, opt=False)
    def kernel(values, which):
        i = cuda.grid(1)
        if which == 0:
            values[i] = positive(37 - i)
        elif which == 1:
            values[i + 1] = 0
        elif which == 2:
            cuda.atomic.add(values, i - 65, 1)
        elif which == 3:
            raise AssertionError("the last")
        elif which == 4:
            values[i] = 1 // (i - 5)
        elif which == 5:
            values[i] = cuda.shfl_sync(0xFFFF, i, 0)
        elif which == 6:
            values[i] = len(values[:: which - 6])
        else:
            while cuda.atomic.add(values, 0, 0) != 1000:
                pass

    simulated, values = coop.simulate(kernel, timeout=0.2), np.zeros(64, "i8")
    with pytest.raises(Refused) as caught:
        simulated[2, 32](values, 0)
    assert caught.value.args == ("negative", 3)
    assert f"py:{positive.py_func.__code__.co_firstlineno + 3}, in kernel" in caught.value.__notes__[0]
    assert "block (1, 0, 0), thread (6, 0, 0)" in caught.value.__notes__[0]
    causes = [(IndexError, r"thread \(31"), (IndexError, "out of bounds"), (AssertionError, "the last")]
    causes += [
        (ZeroDivisionError, "zero"),
        (RuntimeError, "mask"),
        (ValueError, "step"),
        (RuntimeError, "endless spin"),
    ]
    for which, (error, cause) in enumerate(causes, 1):
        with pytest.raises(error, match=cause):
            simulated[2, 32](values, which)
    with pytest.raises(RuntimeError, match="1024"):
        simulated[1, 2000](values, 0)


@intrinsic
def processor(_):
    assembly = ir.InlineAsm(ir.FunctionType(ir.IntType(32), []), "mov.u32 $0, %smid;", "=r")
    return cuda.types.int32(), lambda context, builder, *_: builder.call(assembly, [])


elsewhere = cuda.declare_device("elsewhere", "int32()")
in_ptx = cuda.declare_device("in_ptx", "int32()", link=cuda.PTXSource(b"", name="mine.ptx"))


@pytest.mark.parametrize(
    ("feature", "function"),
    [
        ("the inline PTX 'mov.u32 .0, %smid;'", processor),
        ("the external function elsewhere", elsewhere),
        ("mine.ptx", in_ptx),
        ("libdevice.half2float", cuda.jit(device=True)(lambda: libdevice.half2float(1))),
    ],
)
def test_what_cannot_run_is_named(feature, function):
    def kernel(out):
        out[0] = function()

    with pytest.raises(NotImplementedError, match=f"the simulator cannot run {feature}"):
        coop.simulate(kernel)[1, 1](np.zeros(1))


def test_misuse(monkeypatch):
    def kernel(out):
        out[0] = cuda.shared.array(50_000, np.uint8)[0]

    def nothing(out):
        pass

    out = np.zeros(1)
    for error, cause, call in [
        (TypeError, "kernel must be a function", lambda: coop.simulate(3)),
        (ValueError, "exited must be", lambda: coop.simulate(kernel, exited=True)),
        (ValueError, "seed is -1", lambda: coop.simulate(kernel, seed=-1)),
        (ValueError, "timeout must be", lambda: coop.simulate(kernel, timeout=0)),
        (ValueError, r"takes \[blocks, threads\]", lambda: coop.simulate(kernel)[1]),
        (ValueError, "threads must have 1, 2 or 3", lambda: coop.simulate(kernel)[1, (1, 1, 1, 1)]),
        (ValueError, "blocks is 0", lambda: coop.simulate(kernel)[0, 1]),
        (TypeError, "NumPy arrays.*not a list", lambda: coop.simulate(kernel)[1, 1]([1])),
        (TypeError, "2 argument types given", lambda: coop.simulate(kernel)[1, 1](out, out)),
        (ValueError, "take 50000 bytes", lambda: coop.simulate(kernel)[1, 1](out)),
    ]:
        with pytest.raises(error, match=cause):
            call()
    monkeypatch.setenv("COHORT_CXX", "no such; compiler")
    with pytest.raises(RuntimeError, match="cannot run the compiler 'no such; compiler'"):
        coop.simulate(nothing)[1, 1](out)
