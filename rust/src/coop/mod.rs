//! The algorithms. They follow the C++ headers of the same names.

mod fold;
pub mod histogram;
mod levels;
pub mod movement;
pub mod reduce;
pub mod scan;
mod wide_access;
