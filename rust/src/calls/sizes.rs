//! The scratch of these calls.

use crate::coop::argmin::Indexed;
use crate::coop::broadcast::Post;
use crate::coop::compact::Packed;
use crate::coop::histogram;
use crate::coop::neighbours::Ends;
use crate::coop::restarts::Flagged;
use crate::coop::sort::Job;
use crate::group::tile::tile_bytes;
use crate::scratch::Need;
use crate::{Group, Payload, ScratchSize};

/// `P` is the call's first payload.
impl ScratchSize {
    /// For a scan of items of type `T` with `restart_at`.
    pub const fn restarting_scan<G: Group, T: Copy>() -> Self {
        Self::scan::<G, T>().max(Self::scan::<G, Flagged<T>>())
    }

    /// For a histogram with `by_sorting`.
    pub const fn sorting_histogram<G: Group, P: Payload>(bins: usize) -> Self {
        Self::of(histogram::bytes::<G, P>(bins, true))
    }

    /// For `argmin` or `argmax` of items of type `T`.
    pub const fn argmin<G: Group, T: Copy>() -> Self {
        Self::reduce::<G, Indexed<T>>()
    }

    /// For `exchange`, `scatter`, `gather` or `rotate`.
    pub const fn exchange<G: Group, P: Payload>() -> Self {
        Self::of(tile_bytes::<G, P>())
    }

    /// For `broadcast`.
    pub const fn broadcast<G: Group, P: Payload>() -> Self {
        Self::of(Post::<G, P>::BYTES)
    }

    /// For `compact`.
    pub const fn compact<G: Group, P: Payload>() -> Self {
        Self::of(Packed::<G, P>::BYTES)
    }

    /// For `shift`, `adjacent_difference` or the flags, on items of type `T`.
    pub const fn neighbours<G: Group, T: Copy>() -> Self {
        Self::of(Ends::<G, T>::BYTES)
    }

    /// For `sort` or `sort_by_key`. With `by`, the items of `P` are the keys that its function gives.
    pub const fn sort<G: Group, P: Payload>() -> Self {
        Self::ordering::<G, P>(false, false)
    }

    /// Likewise, with `small_scratch`.
    pub const fn small_sort<G: Group, P: Payload>() -> Self {
        Self::ordering::<G, P>(true, false)
    }

    /// Likewise, for `top_k` or `top_k_by_key`.
    pub const fn top_k<G: Group, P: Payload>() -> Self {
        Self::ordering::<G, P>(false, true)
    }

    /// The most that any method takes. With values a radix sort may take less, if that makes it overlay its parts.
    const fn ordering<G: Group, P: Payload>(is_small: bool, is_top_k: bool) -> Self {
        let job = Job { has_digits: true, tracks: true, has_key_bits: !is_top_k, is_small, is_top_k };
        Self::of(job.bytes::<G, P>())
            .max(Self::of(Job { tracks: false, ..job }.bytes::<G, P>()))
            .max(Self::of(Job { has_digits: false, ..job }.bytes::<G, P>()))
    }
}
