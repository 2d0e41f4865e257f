// Stands in for CUDA's header, so that one source compiles on both back ends. It holds the device side only.
#pragma once

#include <cohort/sim/cuda.hpp>
