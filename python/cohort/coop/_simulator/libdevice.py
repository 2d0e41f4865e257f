"""The functions of libdevice, as calls of the simulator's functions of those names."""

from typing import Any

PREFIX = "__nv_"
_CPP_TYPES = {"void": "void", "i16": "short", "i32": "int", "i64": "long long", "float": "float", "double": "double"}
_CPP_NAMES = {
    "finitef": "isfinite",
    "isfinited": "isfinite",
    "powi": "pow",
    "powif": "powf",
    **{name + suffix: name for name in ("isinf", "isnan", "signbit") for suffix in "df"},
}


def _cpp(llvm_type: Any) -> str:
    name = str(llvm_type)
    return _CPP_TYPES[name.rstrip("*")] + "*" * name.count("*")


def definition(function: Any) -> str:
    """CUDA C++ has most under the same name, and the others with two underscores."""
    own = function.name.removeprefix(PREFIX)
    name = _CPP_NAMES.get(own, own.removeprefix("fast_"))
    result = _cpp(function.ftype.return_type)
    parameters = ", ".join(f"{_cpp(each)} p{i}" for i, each in enumerate(function.ftype.args))
    arguments = ", ".join(f"p{i}" for i in range(len(function.ftype.args)))
    return f"""template <class... T>
{result} find_{own}(T... x) {{
  if constexpr (requires {{ {name}(x...); }}) return {name}(x...);
  else if constexpr (requires {{ __{name}(x...); }}) return __{name}(x...);
  else static_assert(sizeof...(T) < 0, "cohort: the simulator cannot run libdevice.{own}");
}}
extern "C" {result} {function.name}({parameters}) {{ return find_{own}({arguments}); }}
"""
