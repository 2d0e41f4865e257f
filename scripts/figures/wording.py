"""How tables and charts write numbers and name peers."""

from collections.abc import Iterable

PEERS = {"cub": "CUB", "cg": "cooperative groups", "cpp": "Cohort's C++", "torch": "PyTorch", "cusparse": "cuSPARSE"}


def duration(time: float) -> str:
    return f"{time:,.0f}" if time >= 99.95 else f"{time:.1f}"


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.0995 else f"{share:.1%}"


def ratio(speedup: float) -> str:
    return f"{speedup:.0f}" if speedup >= 9.995 else f"{speedup:.2f}"


def is_loss(speedup: float) -> bool:
    """Whether it is below 1 as it is printed."""
    return float(ratio(speedup)) < 1


def peers(names: Iterable[str]) -> str:
    """Such as "CUB 3.0.1 and 3.5.0, or cooperative groups"."""
    versions: dict[str, list[str]] = {}
    for name in dict.fromkeys(filter(None, names)):
        library, _, version = name.partition("-")
        versions.setdefault(PEERS.get(library, library), []).append(version)
    return ", or ".join(f"{library} {' and '.join(sorted(found))}".strip() for library, found in versions.items())


def libraries(names: Iterable[str]) -> str:
    """The peers without their versions, such as "CUB, cooperative groups"."""
    found = dict.fromkeys(name.partition("-")[0] for name in names if name)
    return ", ".join(PEERS.get(library, library) for library in found)
