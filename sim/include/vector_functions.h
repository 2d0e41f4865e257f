// Stands in for CUDA's header: the make_ functions of the vector types.
#pragma once

#include <cohort/sim/cuda.hpp>
