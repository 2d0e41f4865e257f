from typing import Any, Protocol, TypeAlias

Operand: TypeAlias = tuple[str, int, int, int, list[int]]  # name, kind, and a custom type's size, alignment and fields
Function: TypeAlias = tuple[str, str, bytes | None, bytes | None]  # role, name, source, LTO-IR

class Allocator(Protocol):
    def allocate(self, beside: Any, size: int) -> tuple[object, int]: ...

class Communicator(Allocator, Protocol):
    rank: int
    size: int

    def all_gather(self, sent: int, received: int, size: int, /) -> None: ...
    def all_reduce(self, words: int, count: int, word_bytes: int, /) -> None: ...
    def all_to_all(self, sent: int, sent_offsets: list[int], received: int, received_offsets: list[int], /) -> None: ...

class Signature:
    def __init__(
        self,
        algorithm: str,
        inputs: list[Operand],
        outputs: list[Operand],
        scalars: list[Operand],
        functions: list[Function],
        options: list[tuple[str, int]],
        policy: list[tuple[str, int]],
        tuning: str | None,
        gpu: int | None,
    ) -> None: ...
    def fill_cache(self, arch: int, /) -> None: ...

class Plan:
    def __init__(self, signature: Signature, /) -> None: ...
    def launch(
        self,
        addresses: list[int],
        counts: list[int],
        scalars: list[bytes],
        stream: int,
        checked: bool | None,
        waits: bool,
        allocator: Allocator,
        beside: Any,
        /,
    ) -> None: ...
    def launch_among(
        self,
        addresses: list[int],
        counts: list[int],
        scalars: list[bytes],
        stream: int,
        checked: bool,
        ranks: Communicator,
        beside: Any,
        terms: str,
        /,
    ) -> None: ...
    def lend_to_xla(self, key: int, /) -> None: ...

def xla_handlers() -> dict[str, object]: ...
def withdraw(ranks: Communicator, cause: bytes, /) -> None: ...
def copy(gpu: int | None, stream: int, to: int, source: int, size: int, /) -> None: ...
def arch_of(gpu: int) -> int: ...
def is_row_major(exported: object) -> bool: ...
def policy_fields() -> dict[str, bool]: ...
