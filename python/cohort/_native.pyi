from typing import Protocol

class Lender(Protocol):
    def lend(self, size: int) -> int: ...

class Plan:
    def __init__(
        self,
        algorithm: int,
        segments: int,
        bins: int,
        types: tuple[int, ...],
        custom: tuple[int, int],
        fields: tuple[int, ...],
        op: int,
        name: str | None,
        code: bytes | None,
        columns: int,
        has_init: bool,
        reverse: bool,
        reproducible: bool,
        tuning: str | None,
        policy: tuple[int, ...],
        gpu: int | None,
    ) -> None: ...
    def run(
        self,
        values: object,
        out: object,
        offsets: object,
        ends: object,
        edges: object,
        segment_size: int,
        init: bytes | None,
        range: bytes | None,
        stream: int,
        checked: bool,
        checked_unless_captured: bool,
        waits: bool,
        lender: Lender,
    ) -> None: ...

def arch_of(gpu: int) -> int: ...
def is_row_major(exported: object) -> bool: ...
