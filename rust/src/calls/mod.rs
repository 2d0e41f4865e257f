//! The collectives beyond [`Collectives`](crate::Collectives), by topic. [`prelude`](crate::prelude) brings them all
//! in.
//!
//! They follow its rules, and take its options `scratch` and, unless they say otherwise, `valid`. Items past the valid
//! count never reach your function. Payloads are blocked unless a call says otherwise, and two payloads of one call
//! have the same size and layout.
//!
//! These traits stay out of the crate's root, so that their methods do not collide with a program's own.

mod moves;
mod neighbours;
mod sizes;
mod sorts;
mod tallies;

pub use crate::number::{Counter, Number};
pub use moves::Moves;
pub use neighbours::{Flags, Neighbours};
pub use sorts::Sorts;
pub use tallies::Tallies;
