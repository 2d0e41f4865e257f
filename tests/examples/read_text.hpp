// Reads an edge list from a string, through a temporary file.
#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <memory>
#include <random>
#include <string>

#include "edge_list.hpp"

inline graph read_text(const std::string& text, const edge_list::options& given = {}) {
  const std::string path = testing::TempDir() + "cohort_edges_" + std::to_string(std::random_device{}());
  std::ofstream{path, std::ios::binary} << text;
  const std::unique_ptr<const char, int (*)(const char*)> remover{path.c_str(), std::remove};
  return read_edge_list(path, given);
}
