"""libcohort's communicator on a process group. The group gets only tensors, whose memory lives as long as it must."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import torch
import torch.distributed as dist

HOST = torch.device("cpu")

# They would copy a GPU's tensors to the host themselves, and take them in only some collectives.
_HOST_BACKENDS = ("gloo", "mpi")

_WORDS = {1: torch.uint8, 4: torch.int32, 8: torch.int64}


class Exchanges:
    """Those of one call, whose arrays are on `device`."""

    def __init__(self, group: Any, device: Any) -> None:
        if group is not None and not isinstance(group, dist.ProcessGroup):
            if isinstance(group, int) and group == dist.GroupMember.NON_GROUP_MEMBER:
                raise ValueError("this rank is not in the group")
            raise TypeError(f"group must be a ProcessGroup or None, not {type(group).__name__}")
        self.rank: int = dist.get_rank(group)
        self.size: int = dist.get_world_size(group)
        self._group = dist.group.WORLD if group is None else group
        backends = dict(each.split(":") for each in dist.get_backend_config(group).split(","))
        self.takes_host = "cpu" in backends
        is_staged = self.takes_host and backends.get("cuda", "gloo") in _HOST_BACKENDS
        self.carrier = HOST if is_staged else device
        self.agrees = False  # whether the first exchange is that in which the ranks agree
        self.has_begun = False
        self.copy: Callable[[int, int, int], object] = ctypes.memmove  # to or from memory that no tensor owns
        self._storages: list[Any] = []

    def share(self, tensor: Any) -> None:
        """Lets exchanges use the tensor's memory in place."""
        self._storages.append(tensor.untyped_storage())

    def allocate(self, beside: Any, size: int) -> tuple[object, int]:
        memory = beside.new_empty(size, dtype=torch.uint8)
        self.share(memory)
        return memory, memory.data_ptr()

    def all_gather(self, sent: int, received: int, size: int) -> None:
        device = self._begin()
        with self._written(received, size * self.size, device) as gathered:
            dist.all_gather_into_tensor(gathered, self._read(sent, size, device), group=self._group)

    def all_reduce(self, words: int, count: int, word_bytes: int) -> None:
        with self._written(words, count * word_bytes, self._begin(), is_read=True) as own:
            dist.all_reduce(own.view(_WORDS[word_bytes]), group=self._group)

    def all_to_all(self, sent: int, sent_offsets: list[int], received: int, received_offsets: list[int]) -> None:
        device = self._begin()
        outgoing, incoming = (
            [end - start for start, end in pairwise(each)] for each in (sent_offsets, received_offsets)
        )
        own = self._read(sent + sent_offsets[0], sum(outgoing), device)
        with self._written(received + received_offsets[0], sum(incoming), device) as parts:
            dist.all_to_all_single(parts, own, incoming, outgoing, group=self._group)

    def _begin(self) -> Any:
        """The device of the next exchange. Ranks agree by a backend that their arguments have no say in."""
        is_agreement, self.has_begun = self.agrees and not self.has_begun, True
        if is_agreement and self.takes_host:
            return HOST
        if self.takes_host or self.carrier != HOST:
            return self.carrier
        return getattr(self._group, "bound_device_id", None) or torch.device("cuda", torch.cuda.current_device())

    def _view(self, address: int, size: int) -> Any:
        """These bytes as a tensor, or None if PyTorch does not own them."""
        for storage in self._storages:
            if 0 <= (start := address - storage.data_ptr()) <= storage.nbytes() - size:
                return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage, start, (size,))
        return None

    def _read(self, address: int, size: int, device: Any) -> Any:
        if (own := self._view(address, size)) is None:
            own = torch.empty(size, dtype=torch.uint8, device=HOST)
            self.copy(own.data_ptr(), address, size)
        return own.to(device)

    @contextmanager
    def _written(self, address: int, size: int, device: Any, is_read: bool = False) -> Iterator[Any]:
        """A tensor on `device`, whose bytes go to the address unless the exchange fails."""
        own = self._view(address, size)
        if own is not None and own.device == device:
            yield own
            return
        staged = self._read(address, size, device) if is_read else torch.zeros(size, dtype=torch.uint8, device=device)
        yield staged
        if own is not None:
            own.copy_(staged)
        else:
            staged = staged.to(HOST)
            self.copy(address, staged.data_ptr(), size)
