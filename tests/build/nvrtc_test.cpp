// NVRTC has no standard headers, and is given no include path but Cohort's.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <cstddef>
#include <fstream>
#include <iterator>
#include <string>

namespace {

class Nvrtc : public testing::TestWithParam<std::string> {};

TEST_P(Nvrtc, CompilesTheCollectivesWithoutAWarning) {
  std::ifstream file{SOURCE_FILE};
  const std::string source{std::istreambuf_iterator{file}, {}};
  ASSERT_FALSE(source.empty());

  nvrtcProgram program = nullptr;
  ASSERT_EQ(nvrtcCreateProgram(&program, source.c_str(), "collectives.cu", 0, nullptr, nullptr), NVRTC_SUCCESS);
  const std::string architecture = "-arch=" + GetParam();
  const char* options[] = {"-std=c++20", "-I" INCLUDE_FOLDER, architecture.c_str()};
  EXPECT_EQ(nvrtcCompileProgram(program, std::size(options), options), NVRTC_SUCCESS);

  std::size_t bytes = 0;
  nvrtcGetProgramLogSize(program, &bytes);
  std::string log(bytes, '\0');
  nvrtcGetProgramLog(program, log.data());
  EXPECT_STREQ(log.c_str(), "");

  nvrtcGetCUBINSize(program, &bytes);
  std::string code(bytes, '\0');
  nvrtcGetCUBIN(program, code.data());
  EXPECT_NE(code.find("in_groups"), std::string::npos);
  EXPECT_NE(code.find("with_options"), std::string::npos);
  EXPECT_NE(code.find("rearranging"), std::string::npos);
  nvrtcDestroyProgram(&program);
}

INSTANTIATE_TEST_SUITE_P(Architectures, Nvrtc, testing::Values("sm_75", "sm_90"));

}  // namespace
