"""The autotuner reads from the headers' text just what a compiler makes of them."""

import subprocess

from tuner import ROOT, schema

REPORT = """
#include <iostream>
template <class Struct>
void report(const char* name) {
  Struct value;
  cohort::detail::schema::visit(value, [&]<class T>(const auto& field, T) {
    constexpr bool is_flag = cohort::detail::is_same<T, bool>;
    std::cout << name << ' ' << field.name << ' ' << is_flag << ' ' << field.limit.multiple_of << ' '
              << field.limit.most << ' ' << field.tries_grains;
    for (int tried : field.tries) if (tried != 0) std::cout << ' ' << tried;
    std::cout << '\\n';
  });
}
"""


def test_python_and_cpp_see_the_same_fields(tmp_path):
    structs = {"problem": schema.PROBLEM, **schema.POLICIES}
    headers = "".join(f'#include "{path}"\n' for path in (ROOT / "include/cohort/tuning").glob("*.hpp"))
    calls = "".join(f'report<cohort::{name}>("{name}");' for name in structs)
    (tmp_path / "report.cpp").write_text(f"{headers}{REPORT}int main() {{ {calls} }}")
    command = ["c++", "-std=c++20", "-DCOHORT_SIMULATOR", f"-I{ROOT}/include", "report.cpp", "-o", "report"]
    subprocess.run(command, cwd=tmp_path, check=True)
    found = [line.split() for line in subprocess.check_output([tmp_path / "report"], text=True).splitlines()]
    assert [(struct, name, *map(int, numbers)) for struct, name, *numbers in found] == [
        (struct, name, f.is_flag, f.multiple_of, f.most, f.tries_grains, *(() if f.is_flag else f.tries))
        for struct, fields in structs.items()
        for name, f in fields.items()
    ]
