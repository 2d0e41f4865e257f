import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent.parent
SHELL_TOOLS = [
    "bash",
    "cat",
    "cmp",
    "cp",
    "dirname",
    "env",
    "flock",
    "mkdir",
    "nproc",
    "readlink",
    "rm",
    "sed",
    "touch",
]


class Machine:
    """A copy of the scripts, on a machine whose build tools only record their calls."""

    def __init__(self, folder):
        self.checkout, self.tools, self.log = folder / "a checkout", folder / "bin", folder / "calls"
        shutil.copytree(ROOT / "scripts", self.checkout / "scripts")
        for name in ("run", "test", "README.md"):
            shutil.copy(ROOT / name, self.checkout)
        self.tools.mkdir()
        self.log.touch()
        for name in SHELL_TOOLS:
            (self.tools / name).symlink_to(shutil.which(name))
        for name in ("apt-get", "cmake", "ninja", "ctest"):
            self.add(name)
        self.add("c++", "cat >/dev/null")
        self.add("sudo", '"$@"')

    def add(self, name, body=""):
        path = self.tools / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"{self.log}"\n{body}\n')
        path.chmod(0o755)

    def add_gpu(self):
        self.add("nvidia-smi", "echo 'GPU 0: A GPU'")

    def call(self, script, *arguments, **variables):
        return subprocess.run(
            [self.checkout / script, *arguments],
            env={"PATH": str(self.tools), **variables},
            capture_output=True,
            text=True,
        )

    def calls(self, name):
        return [line.removeprefix(f"{name} ") for line in self.log.read_text().splitlines() if line.startswith(name)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)
