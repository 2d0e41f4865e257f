// The cache's keys and entries are CBOR.
#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

namespace cohort::detail::capi {

using nlohmann::json;

// CBOR's text must be UTF-8, so all that may not be is stored as bytes.
inline json as_bytes(std::string_view bytes) { return json::binary({bytes.begin(), bytes.end()}); }

}  // namespace cohort::detail::capi
