//! The algorithms. They follow the C++ headers of the same names.

pub mod argmin;
pub mod broadcast;
pub mod compact;
mod counts;
pub mod exchange;
mod fold;
pub mod gather;
pub mod histogram;
pub mod levels;
pub mod movement;
pub mod neighbours;
pub mod reduce;
pub mod restarts;
pub mod scan;
mod scan_ranks;
pub mod scatter;
pub mod sort;
pub mod vote;
mod wide_access;
