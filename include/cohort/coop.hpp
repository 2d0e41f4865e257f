// Everything that a kernel needs: groups, payloads, operators and collectives. It includes no other library.
#pragma once

#include <cohort/coop/adjacent_difference.hpp>
#include <cohort/coop/argmin.hpp>
#include <cohort/coop/broadcast.hpp>
#include <cohort/coop/compact.hpp>
#include <cohort/coop/exchange.hpp>
#include <cohort/coop/head_flags.hpp>
#include <cohort/coop/histogram.hpp>
#include <cohort/coop/load.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/coop/reduce_each.hpp>
#include <cohort/coop/run_length_decode.hpp>
#include <cohort/coop/scan.hpp>
#include <cohort/coop/scatter.hpp>
#include <cohort/coop/scratch.hpp>
#include <cohort/coop/shift.hpp>
#include <cohort/coop/sort.hpp>
#include <cohort/coop/store.hpp>
#include <cohort/coop/top_k.hpp>
#include <cohort/group/block.hpp>
#include <cohort/group/grid.hpp>
#include <cohort/group/part.hpp>
#include <cohort/group/warp.hpp>
