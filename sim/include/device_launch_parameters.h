// Stands in for CUDA's header: threadIdx and the other indices.
#pragma once

#include <cohort/sim/cuda.hpp>
