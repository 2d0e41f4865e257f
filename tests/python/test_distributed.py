"""cohort.distributed, on real ranks that torchrun starts on this machine. They run rank_main.py."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from cohort import _native

HERE = Path(__file__).parent
LOOPBACK = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
TORCHRUN = ["-m", "torch.distributed.run"]
# These ranks are forks of a torchrun that has made their imports, which take most of the time. CUDA allows no forks.
FORKING_TORCHRUN = [
    "-c",
    "import rank_main, torch.distributed.run as torchrun; torchrun.main()",
    "--start-method=fork",
    "--run-path",
]


def run_world(torchrun, ranks, backend, device, folder, **variables):
    folder.mkdir(exist_ok=True)
    variables |= {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
    program = [HERE / "rank_main.py", backend, device, folder]
    done = subprocess.run(
        [sys.executable, *torchrun, *LOOPBACK, f"--nproc-per-node={ranks}", *program],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    wanted = {f"{rank}.passed" for rank in range(ranks)}
    # The last of three is killed in the end.
    has_death = (backend, ranks) == ("gloo", 3)
    if has_death:
        wanted |= {"0.survived", "1.survived"}
    assert ({each.name for each in folder.iterdir()}, done.returncode != 0) == (wanted, has_death), done.stdout


def test_on_the_simulator(tmp_path):
    """The worlds come in turn, so that no two compile the same plans. A half of the tests has two of them."""
    for ranks in {"0": (1, 3), "1": (2, 8)}.get(os.environ.get("COHORT_TEST_HALF"), (1, 2, 3, 8)):
        folder = tmp_path / str(ranks)
        run_world(FORKING_TORCHRUN, ranks, "gloo", "cpu", folder, COHORT_SIMULATE="1", CUDA_VISIBLE_DEVICES="-1")


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize(("ranks", "device"), [(2, "cpu"), (3, "cuda")])
def test_gloo_on_a_gpu(ranks, device, tmp_path):
    run_world(TORCHRUN, ranks, "gloo", device, tmp_path)


def is_gpu(ordinal):
    try:
        return _native.arch_of(ordinal) > 0
    except RuntimeError:
        return False


@pytest.mark.usefixtures("gpu")
def test_nccl_on_every_gpu(tmp_path):
    run_world(TORCHRUN, len(list(itertools.takewhile(is_gpu, itertools.count()))), "nccl", "cuda", tmp_path)


def test_importing_cohort_leaves_pytorch_alone():
    program = "import sys, cohort; cohort.distributed.reduce; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
