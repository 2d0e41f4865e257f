import io
import re
import struct

from elftools.elf.elffile import ELFFile


def frame_sizes(cubin):
    """The bytes of local memory that each function takes, leaving out CUDA's own helpers."""
    file = ELFFile(io.BytesIO(cubin))
    symbols = file.get_section_by_name(".symtab")
    # An entry of this attribute holds a symbol's number and the size.
    entries = re.findall(rb"\x04\x11\x08\x00(.{8})", file.get_section_by_name(".nv.info").data(), re.DOTALL)
    sizes = {symbols.get_symbol(number).name: size for number, size in struct.iter_unpack("<II", b"".join(entries))}
    return [size for name, size in sizes.items() if not re.search("__cuda_|__nv_static_", name)]
