"""A DTensor's shards as a call's arguments, and its results as DTensors."""

import sys
from typing import Any

import torch

# Each of these has a row for each of the sequence.
_SHARDED = ("values", "keys", "samples", "ids", "weights", "where")

_MODULE = "torch.distributed.tensor"


def is_dtensor(value: Any) -> bool:
    """That module takes seconds to import, and there is no DTensor without it."""
    return _MODULE in sys.modules and isinstance(value, sys.modules[_MODULE].DTensor)


class Spread:
    """The mesh of a call's first argument, and the dimension of that along which its rows lie."""

    def __init__(self, first: Any, keeps_shards: bool) -> None:
        self._first, self._mesh, self._keeps_shards = first, first.device_mesh, keeps_shards
        if self._mesh.get_coordinate() is None:
            raise ValueError("this rank is not in the DTensor's mesh")
        # Wrong placements have a group too, so that the refusal reaches it.
        self._dimension = next((place for place, each in enumerate(first.placements) if each.is_shard()), 0)
        self.group = self._mesh.get_group(self._dimension)
        tensors = sys.modules[_MODULE]
        self._replicated = (tensors.Replicate(),) * self._mesh.ndim
        self._sharded = tuple(
            tensors.Shard(0) if place == self._dimension else each for place, each in enumerate(self._replicated)
        )

    def require_order(self, name: str, group: Any) -> None:
        if group is not None and group != self.group:
            raise ValueError(f"{name} is a DTensor, so group must be None or that of its mesh")
        if self._mesh.get_coordinate()[self._dimension] != self.group.rank():
            raise ValueError(f"the mesh of {name} has its ranks in another order than their group")

    def local(self, name: str, value: Any) -> Any:
        if value.device_mesh != self._mesh:
            raise ValueError(f"{name} is on another mesh than the first argument")
        is_sharded = name in _SHARDED or (name == "out" and self._keeps_shards)
        wanted = self._sharded if is_sharded else self._replicated
        found = tuple(value.placements)
        # A strided shard compares equal to a plain one in some versions of PyTorch.
        if found != wanted or [*map(type, found)] != [*map(type, wanted)]:
            raise ValueError(f"{name} has the placements {found}, but needs {wanted}; call its redistribute first")
        return value.to_local()

    def results(self, local: Any, out: Any) -> Any:
        """The caller's `out` comes back as it was given."""
        if isinstance(local, tuple):
            return tuple(map(self.results, local, out or (None,) * len(local)))
        if out is not None:
            return out
        shape = torch.Size((self._first.shape[0], *local.shape[1:])) if self._keeps_shards else local.shape
        return sys.modules[_MODULE].DTensor.from_local(
            local,
            self._mesh,
            self._sharded if self._keeps_shards else self._replicated,
            run_check=False,
            shape=shape,
            stride=torch.empty(shape, device="meta").stride(),
        )
