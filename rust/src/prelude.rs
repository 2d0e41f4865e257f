//! All that a kernel needs, by `use cohort::prelude::*`.

pub use crate::calls::{Moves as _, Neighbours as _, Sorts as _, Tallies as _};
pub use crate::{
    Block, Blocked, Collectives, DynBlock, Group, Items, Part, Scalar, Scratch, ScratchSize, SliceMut, Striped, Warp,
    WarpStriped, block_count, block_index,
};
