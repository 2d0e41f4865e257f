"""Installs into a fresh virtual environment outside the checkout, and runs installed.py there."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def check_install(folder, url, extras, *settings, python=sys.executable):
    subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    fresh = folder / "venv/bin/python"
    wanted = f"cohort-cuda[{','.join(extras)}] @ {url}"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", fresh, "install", "--no-compile", wanted, *settings], check=True
    )
    subprocess.run([fresh, shutil.copy(HERE / "installed.py", folder), *extras], cwd=folder, check=True)
    shutil.rmtree(folder / "venv")
