// Counts a tile's keys a second time, into bins that part the copies of a frequent key.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/kernel/sort/tile/bins.hpp>

namespace cohort::detail {

// A bin of n keys becomes n bins. One of its keys is the pivot, which in a crowded bin is likely to be a frequent one.
// The pivot's copies are spread by position, and lesser and greater keys go to the two ends.
//
// Each bin holds its stretch, and the tickets are noted. It notes new ones, and ends with a barrier.
template <int Threads, int N, class Call>
COHORT_DEVICE void split_bins(held_tile<Threads, N, Call>& tile, const auto& segments) {
  auto* pivots = tile.template binned<wrapping<typename Call::key>>();
  tile.own.for_padded([&](int i) {
    const auto own = tile.ticket_of(i);
    const tile_stretch bin{{tile.bins()[own.bin()]}};
    if (own.slot() == bin.size() / 2) pivots[bin.begin()] = tile.call.order(tile.keys[i]);
    tile.notes[i] = bin.bits | (own.is_item() ? 0 : no_item);
  });
  tile.group.sync();
  clear_bins(tile);
  tile.group.sync();
  segments.apply([&](const auto& segment_of) {
    tile.own.for_padded([&](int i) {
      const unsigned begin = tile.ticket_of(i).bin();
      const unsigned last = halves{tile.notes[i]}.high() - 1;
      const auto number = tile.call.order(tile.keys[i]);
      unsigned part = number > pivots[begin] ? last : 0;
      if (last > 0 && number == pivots[begin]) {
        const tile_segment segment = segment_of(tile.own.item(i));
        part =
            static_cast<unsigned>(tile.own.item(i) - segment.begin) * (last + 1) / static_cast<unsigned>(segment.size);
      }
      tile.notes[i] = tile.ticket_of(i).low() + part;
    });
  });
  take_tickets(tile);
}

}  // namespace cohort::detail
