"""Makes the host's machine code of numba-cuda's LLVM IR. It edits the text, since the GPU may share the modules."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from .arguments import WORD_BYTES
from .places import MARK

_DYNAMIC_ALIGNMENT = 128
_INTRINSIC = re.compile(r'@"(llvm\.nvvm\.[\w.]+|___numba_atomic_\w+|vprintf)"')
_NEEDS_PLACE = re.compile(r'call .*@"cohort_(llvm_nvvm_barrier0\w*|ptx_activemask_b32)"')
_RESULT = r'(?P<result>\s*(?:%"[^"]*" = )?)'
_ASSEMBLY = re.compile(
    _RESULT + r'call (?P<type>.+?) asm (?:sideeffect)? "(?P<text>[^"]*)(?:", "[^"]*"\s*\((?P<operands>.*)\))?'
)
_ATOMIC = re.compile(_RESULT + r"(?:atomicrmw (?P<op>\w+)|cmpxchg) (?P<operands>(?P<type>\w+)\*.*?)(?: monotonic)+")
_SHARED = re.compile(_RESULT + r'addrspacecast .* addrspace\(3\)\* @"(?P<name>[^"]*)" to i8\*')
_FIXED_ALLOCATION = re.compile(r'\s*%"[^"]*" = alloca [^%]*$')


@cache
def _host() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # With no optimiser, a loop that waits on plain memory stays a loop.
    return llvm.Target.from_default_triple().create_target_machine(opt=0, reloc="pic", codemodel="small")


def entry_to(kernel: Any) -> Any:
    """A module whose `cohort_body` calls the kernel with packed arguments."""
    module = ir.Module()
    result, *parameters = kernel.ftype.args
    body = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.IntType(8).as_pointer()]), "cohort_body")
    builder = ir.IRBuilder(body.append_basic_block())
    words = [builder.gep(body.args[0], [ir.IntType(64)(WORD_BYTES * i)]) for i in range(len(parameters))]
    values = [
        builder.load(builder.bitcast(word, each.as_pointer())) for word, each in zip(words, parameters, strict=True)
    ]
    builder.call(ir.Function(module, kernel.ftype, kernel.name), [builder.alloca(result.pointee), *values])
    builder.ret_void()
    return module


class HostCode:
    def __init__(self, modules: Iterable[Any]) -> None:
        modules = list(modules)
        self.features: dict[str, str] = {}  # what each symbol stands for, should the simulator lack it
        self.static_bytes = 0
        self._offsets: dict[str, int] = {}
        self._place_shared_arrays(modules)
        # The dynamic arrays follow the static ones, so all are poisoned for each block.
        self.dynamic_offset = -(-self.static_bytes // _DYNAMIC_ALIGNMENT) * _DYNAMIC_ALIGNMENT
        whole, *others = map(self._parsed, modules)
        for other in others:
            whole.link_in(other)
        whole.verify()
        self.object = bytes(_host().emit_object(whole))

    def _place_shared_arrays(self, modules: list[Any]) -> None:
        for variable in (each for module in modules for each in module.global_values):
            if isinstance(variable, ir.GlobalVariable) and variable.addrspace == 3 and variable.initializer is not None:
                offset = self._offsets[variable.name] = -(-self.static_bytes // variable.align) * variable.align
                self.static_bytes = offset + variable.value_type.get_abi_size(_host().target_data)

    def _parsed(self, module: Any) -> Any:
        self._declared: dict[str, str] = {}
        self._place = "i64 0, i32 0"
        lines: list[str] = []
        entry = 0
        for line in _INTRINSIC.sub(self._renamed, str(module)).split("\n"):
            if line.startswith("define "):
                # The linker of modules would drop a function that nothing has called yet.
                lines.append(line.replace("define linkonce_odr ", "define weak_odr ", 1))
                entry = len(lines) + 2  # past the brace and the label
            elif _FIXED_ALLOCATION.match(line):
                lines.insert(entry, line)  # Within a loop it would fill the stack.
            elif found := MARK.match(line):
                self._place = f"i64 {found[1]}, i32 {found[2]}"
            elif not line.startswith(("target ", '@"_cudapy_smem')):
                lines.append(self._placed(self._translated(line)))
        parsed = llvm.parse_assembly("\n".join([*lines, *self._declared.values()]))
        parsed.triple, parsed.data_layout = _host().triple, str(_host().target_data)
        return parsed

    def _symbol(self, name: str, feature: str) -> str:
        symbol = "cohort_" + "_".join(re.findall(r"[A-Za-z0-9]+", name))
        self.features[symbol] = feature
        return symbol

    def _renamed(self, found: re.Match[str]) -> str:
        return f'@"{self._symbol(found[1], f"the intrinsic {found[1]}")}"'

    def _call(self, result: str, result_type: str, symbol: str, operands: str) -> str:
        operand_types = ", ".join(operand.rpartition(" ")[0] for operand in operands.split(", "))
        self._declared[symbol] = f'declare {result_type} @"{symbol}"({operand_types})'
        return f'{result}call {result_type} @"{symbol}"({operands})'

    def _placed(self, line: str) -> str:
        return f"{self._call('  ', 'void', 'cohort_at', self._place)}\n{line}" if _NEEDS_PLACE.search(line) else line

    def _translated(self, line: str) -> str:
        if found := _SHARED.match(line):
            offset = self._offsets.get(found["name"], self.dynamic_offset)
            return self._call(found["result"], "i8*", "cohort_shared", f"i64 {offset}")
        if found := _ATOMIC.match(line):
            name = f"atomic {found['op'] or 'cas'} {found['type']}"
            result_type = found["type"] if found["op"] else f"{{{found['type']}, i1}}"
            return self._call(found["result"], result_type, self._symbol(name, name), found["operands"])
        if found := _ASSEMBLY.match(line):
            if found["operands"] is None:
                raise NotImplementedError(f"the simulator cannot run the inline PTX that begins '{found['text']}'")
            return self._instruction(*found.group("result", "type", "text", "operands"))
        return line

    def _instruction(self, result: str, result_type: str, text: str, operands: str) -> str:
        if found := re.fullmatch(r"ld\.global\.(c[agsv]|lu)\.b\d+ \$0, \[\$1\];", text):
            # Kernels poll with the load that no cache serves.
            pause = self._call("  ", "void", "cohort_ptx_nanosleep_u32", "i32 0") if found[1] == "cv" else ""
            return f"{pause}\n{result}load volatile {result_type}, {operands}"
        if re.fullmatch(r"st\.global\.(c[gs]|w[bt])\.b\d+ \[\$0\], \$1;", text):
            address, value = operands.split(", ")
            return f"  store volatile {value}, {address}"
        symbol = self._symbol("ptx " + re.sub(r"\$\d+", "", text), f"the inline PTX '{text}'")
        return self._call(result, result_type, symbol, operands)
