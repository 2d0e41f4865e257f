#include "description.hpp"

#include <fmt/format.h>

namespace cohort::detail::capi {

void description::define_plain(const item_type& type) {
  custom_types_.try_emplace(type.spelling,
                            fmt::format("using {} = opaque<{}, {}>;\n", type.spelling, type.bytes, type.alignment));
}

void description::define_array(const std::string& stand_in_name, const item_type& type, std::string_view iterator) {
  if (type.family == family::custom) define_plain(type);
  alias(stand_in_name + "_item", type.spelling);
  alias(stand_in_name, iterator);
}

void description::link(const function& own, int arity) {
  if (own.has_source) {
    require(own_source_.empty() || own_source_ == own.source, "its functions in source must share one text");
    if (own_source_.empty()) linked_ += fmt::format("#include <{}>\n", operator_file);
    own_source_ = own.source;
  } else {
    require(lto_ir_.empty() || lto_ir_ == own.lto_ir, "its functions in LTO-IR must share one module");
    linked_ += fmt::format("extern \"C\" __device__ void {}({}const void*, void*);\n", own.name,
                           arity == 2 ? "const void*, " : "");
    lto_ir_ = own.lto_ir;
  }
}

program description::write(const kernel_group& group, std::string_view selector) const {
  constexpr const char* narrow_floats = "#include <jit/narrow_floats.hpp>\n";
  constexpr const char* opening = "\nnamespace cohort::detail::capi {\n";
  program written{"#include <jit/bools.hpp>\n#include <jit/exports.hpp>\n", group.kernels.size()};
  std::string& source = written.source;
  if (group.is_check) {
    source += narrow_floats + group.includes + opening;
  } else {
    source += fmt::format("#include <jit/parts.hpp>\n{}{}{}{}{}", has_narrow_floats_ ? narrow_floats : "", includes,
                          group.includes, linked_, opening);
    for (const auto& [spelling, lines] : custom_types_) source += lines;
    source.append(selector).append(text);
    written.operator_source = own_source_;
    written.lto_ir = lto_ir_;
  }
  source += group.text;
  for (int i = 0; const declared_kernel& each : group.kernels) {
    source += fmt::format("using entry_{} = {};\n", i, each.spelling);
    if (each.call_bytes > 0)
      source += fmt::format("static_assert(sizeof(entry_{}::call) == {});\n", i, each.call_bytes);
    ++i;
  }
  source += "}\n";
  return written;
}

}  // namespace cohort::detail::capi
