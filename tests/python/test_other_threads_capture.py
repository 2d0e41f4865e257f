"""Calls from one thread while another captures a graph, in the global mode. These need a GPU."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cohort
import numpy as np
import pytest

# In a new process the GPU is opened and the kernels are loaded during the capture. Host arrays make libcohort
# allocate, copy, wait and free.
PROGRAM = """
import ctypes
from concurrent.futures import ThreadPoolExecutor
import cohort, numpy as np

def driver(name, *arguments):
    code = getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments)
    assert code == 0, f"{name} gives {code}"

def work():
    values = np.ones(2**20, "int32")
    return cohort.reduce(values).item(), cohort.segmented_reduce(values, [0, 5, 2**20]).tolist()

NON_BLOCKING, GLOBAL = 1, 0
context, stream, graph = (ctypes.c_void_p() for _ in range(3))
driver("cuInit", 0)
driver("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
driver("cuCtxSetCurrent", context)
driver("cuStreamCreate", ctypes.byref(stream), NON_BLOCKING)
driver("cuStreamBeginCapture_v2", stream, GLOBAL)
print(*ThreadPoolExecutor(1).submit(work).result())
driver("cuStreamEndCapture", stream, ctypes.byref(graph))
"""


def test_the_first_calls_of_a_process(gpu):
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True, timeout=120)
    assert output == f"{2**20} [5, {2**20 - 5}]\n"


def test_pytorchs_capture_survives(gpu):
    torch = pytest.importorskip("torch")
    values, offsets = torch.ones(2**20, device="cuda"), torch.tensor([0, 5, 2**20], device="cuda")
    counter, graph = torch.zeros(1, device="cuda"), torch.cuda.CUDAGraph()
    working, capturing = torch.cuda.Stream(), torch.cuda.Stream()

    def work():
        with torch.cuda.stream(working):
            return cohort.segmented_reduce(values, offsets)

    with ThreadPoolExecutor(1) as other:
        counter += 1
        torch.cuda.synchronize()
        # PyTorch cannot grow its own cache during the capture, so a first call fills it.
        other.submit(work).result()
        torch.cuda.synchronize()
        with torch.cuda.stream(capturing):
            graph.capture_begin()
            try:
                counter += 1
                sums = other.submit(work).result()
            finally:
                graph.capture_end()
    graph.replay()
    torch.cuda.synchronize()
    assert counter.item() == 2
    assert np.array_equal(sums.cpu(), [5, 2**20 - 5])
