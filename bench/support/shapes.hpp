// Mixes of segment lengths.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "session.hpp"

namespace bench {

// The names of the made-up shapes.
const std::vector<std::string>& synthetic_shapes();

// One length on each line. Throws with the line of a bad one.
lengths read_lengths(const std::filesystem::path& file);

// Offsets of segments that fill `items` items; the last is cut to fit. A real shape's lengths are repeated.
std::vector<int> make_offsets(const std::string& shape, int items, const std::map<std::string, lengths>& real_shapes);

}  // namespace bench
