# Writes `output`, a C++ file that holds every header that generated source may include. `root` is the checkout.
set(table "")
foreach(folder IN ITEMS include sim/include capi)
  file(GLOB_RECURSE names RELATIVE ${root}/${folder} ${root}/${folder}/*.hpp ${root}/${folder}/cuda_fp16.h)
  list(FILTER names EXCLUDE REGEX "^(src|cohort/device|cohort/host|cohort/sharded)/")
  string(COMPARE EQUAL ${folder} sim/include is_simulator)
  foreach(name IN LISTS names)
    file(READ ${root}/${folder}/${name} text)
    string(APPEND table "{\"${name}\", R\"embedded(${text})embedded\", ${is_simulator} == 1},\n")
  endforeach()
endforeach()
string(SHA256 digest "${table}")
file(WRITE ${output} "// NOLINTBEGIN
#include \"src/program.hpp\"
namespace cohort::detail::capi {
const std::vector<embedded_header> embedded_headers{
${table}};
const char* const embedded_headers_digest = \"${digest}\";
}
// NOLINTEND
")
