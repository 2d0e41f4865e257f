"""A kernel for one set of types, with all that it calls, as a shared library."""

import ctypes
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numba import cuda
from numba.cuda.cudadrv.linkable_code import LinkableCode

from .._wrapper import Callback, Wrapper, one_file
from . import checked, libdevice, toolchain
from .places import error_for
from .retarget import HostCode, entry_to
from .shape import Shape

_MOST_STATIC_BYTES = 48 * 1024
_HERE = Path(__file__).parent


@dataclass
class _Parts:
    modules: dict[Any, None] = field(default_factory=dict)
    wrappers: list[Wrapper] = field(default_factory=list)
    sources: dict[Any, None] = field(default_factory=dict)
    seen: set[Any] = field(default_factory=set)

    def add_library(self, library: Any) -> None:
        self.modules |= dict.fromkeys(library.modules)
        for file in library._linking_files:
            self.add_file(file)

    def add_file(self, file: Any) -> None:
        if (key := getattr(file, "symbol", file)) in self.seen:
            return
        self.seen.add(key)
        match getattr(file, "origin", None):
            case Wrapper() as wrapper:
                self.wrappers.append(wrapper)
            case Callback() as callback:
                self.add_library(checked.compile_callback(callback).library)
            case _:
                code = LinkableCode.from_path_or_obj(file)
                if not isinstance(code, cuda.CUSource):
                    raise NotImplementedError(f"the simulator cannot run {code.name}, which is not C++ source")
                self.sources[code] = None

    def cpp(self, host: HostCode) -> list[str]:
        """The files to compile, which are the same for kernels with the same parts."""
        called = {function.name: function for module in self.modules for function in module.functions}
        math = [libdevice.definition(called[name]) for name in sorted(called) if name.startswith(libdevice.PREFIX)]
        paths = [_HERE / "instructions.cpp"]
        if any(symbol.startswith("cohort_ptx_cvt") for symbol in host.features):
            paths.append(_HERE / "conversions.cpp")
        if any(name.endswith("_reshape") for name in called):
            paths.append(Path(cuda.__file__).with_name("reshape_funcs.cu"))
        linked = (code.data if isinstance(code.data, str) else code.data.decode() for code in self.sources)
        generated = one_file(self.wrappers) + "".join(math)
        return [*(path.read_text() for path in paths), *linked, *([generated] if generated else [])]


class Program:
    def __init__(self, kernel: Any, types: tuple[Any, ...]) -> None:
        compiled, parts = checked.compile_kernel(kernel, types), _Parts()
        parts.add_library(compiled.library)
        for file in getattr(kernel, "targetoptions", {}).get("link") or ():
            parts.add_file(file)
        host = HostCode([entry_to(compiled.library.get_function(compiled.fndesc.llvm_func_name)), *parts.modules])
        if host.static_bytes > _MOST_STATIC_BYTES:
            raise ValueError(f"the kernel's shared arrays take {host.static_bytes} bytes, but a GPU allows 48 KiB")
        library = toolchain.loaded([host.object, *map(toolchain.compiled, parts.cpp(host))], host.features)
        self._launch, self._name, self._dynamic_offset = library.cohort_launch, kernel.__name__, host.dynamic_offset
        self._launch.restype, self._cooperative = ctypes.c_char_p, bool(compiled.library.use_cooperative)

    def launch(self, shape: Shape, arguments: bytes) -> None:
        extents = (ctypes.c_uint * len(shape.extents))(*shape.extents)
        if report := self._launch(extents, self._dynamic_offset, shape.shared_bytes, self._cooperative, arguments):
            raise error_for(report.decode(errors="replace"), self._name)
