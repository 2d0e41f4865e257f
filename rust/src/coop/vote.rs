//! Whether any or all of a group's flags are set.

use crate::Payload;
use crate::group::Shape;
use crate::group::call::Options;
use crate::group::lanes::Lanes;
use crate::items::{items_of, position};
use crate::options::{VALID, accept};
use crate::target;

/// Whether a flag that counts is `wanted`.
#[inline(always)]
pub fn finds<C: Options, P: Payload<Item = bool>>(call: C, flags: P, wanted: bool) -> bool {
    const { accept::<C>(VALID) };
    let tile = call.settings().tile::<P>();
    let mut found = false;
    for i in 0..P::LEN {
        let counts = tile.has(position::<P>(C::Group::own_rank(), C::Group::own_size(), i));
        found |= counts && items_of(&flags)[i] == wanted;
    }
    let votes =
        if C::Group::FITS_IN_WARP { Lanes::of::<C::Group>().ballot(found) } else { target::count_in_block(found) };
    votes != 0
}
