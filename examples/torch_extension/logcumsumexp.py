"""Builds the operator in logcumsumexp.cu, and calls it. It needs PyTorch 2.11, nvcc, ninja and a GPU."""

from pathlib import Path

import torch
from torch.utils import cpp_extension

HERE = Path(__file__).resolve().parent
COHORT_INCLUDE = HERE.parent.parent / "include"


def load() -> None:
    """Defines torch.ops.cohort_example.logcumsumexp. PyTorch keeps the build for the next process."""
    # [load]
    cpp_extension.load(
        name="cohort_example",
        sources=[str(HERE / "logcumsumexp.cu")],
        extra_include_paths=[str(COHORT_INCLUDE)],
        extra_cuda_cflags=["-std=c++20", "--extended-lambda", "-DNDEBUG", "-DUSE_CUDA"],
        is_python_module=False,
    )
    # [load]


if __name__ == "__main__":
    load()
    chances = torch.tensor([0.1, 0.2, 0.3, 0.4], device="cuda")
    print(torch.ops.cohort_example.logcumsumexp(chances.log()).exp())  # 0.1, 0.3, 0.6, 1.0
