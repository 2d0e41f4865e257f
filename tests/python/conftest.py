import importlib
import os
import zlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from cohort import _native
from hypothesis import HealthCheck, settings

settings.register_profile(
    "cohort", max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
settings.load_profile("cohort")


def pytest_collection_modifyitems(items):
    """With COHORT_TEST_HALF set to 0 or 1, a test with many cases runs about half of them."""
    if not (half := os.environ.get("COHORT_TEST_HALF")):
        return
    cases = Counter(item.function for item in items)
    for item in items:
        if cases[item.function] >= 6 and zlib.crc32(item.nodeid.encode()) % 2 != int(half):
            item.add_marker(pytest.mark.skip("another turn takes this case"))


@pytest.fixture(scope="session")
def gpu():
    try:
        _native.arch_of(0)
    except RuntimeError:
        pytest.skip("there is no GPU")


@dataclass
class Arrays:
    """One library's arrays on one device."""

    module: Any
    device: str

    def put(self, array):
        if self.module.__name__ == "torch":
            bits = self.module.from_numpy(array.view(f"i{min(array.itemsize, 8)}").copy())
            return bits.view(getattr(self.module, array.dtype.name)).to(self.device.replace("gpu", "cuda"))
        if self.module.__name__ == "jax":
            return self.module.device_put(array, self.module.devices(self.device)[0])
        return self.module.array(array)

    def get(self, array):
        assert type(array) is type(self.put(np.zeros(1, "int32")))
        if self.module.__name__ == "torch":
            assert array.is_cuda == (self.device == "gpu")
            return np.array(array.tolist(), str(array.dtype).removeprefix("torch."))
        return array.get() if self.module.__name__ == "cupy" else np.asarray(array)


@pytest.fixture(params=["numpy cpu", "torch cpu", "jax cpu", "torch gpu", "cupy gpu", "jax gpu"])
def arrays(request):
    name, device = request.param.split()
    if device == "gpu":
        request.getfixturevalue("gpu")
    pytest.importorskip(name)
    return Arrays(importlib.import_module(name), device)


@pytest.fixture(params=["torch cpu", "jax cpu", "torch gpu", "jax gpu"])
def framework(request):
    gradients = importlib.import_module("gradients")  # It imports PyTorch, which takes seconds.
    name, device = request.param.split()
    if device == "gpu":
        request.getfixturevalue("gpu")
    if name == "torch":
        yield gradients.Torch(device)
    else:
        with importlib.import_module("jax").enable_x64():
            yield gradients.Jax(device)


@pytest.fixture(params=["cpu", "gpu"])
def torch_device(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param.replace("gpu", "cuda")
