// Stands in for CUDA's header: the vector types.
#pragma once

#include <cohort/sim/cuda.hpp>
