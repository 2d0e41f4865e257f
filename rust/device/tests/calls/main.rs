//! Each call against a serial loop, on the GPU if there is one.
//!
//! A plan takes seconds to compile, so most tests have the types and options of one in tests/capi, and find it in that
//! suite's cache. Those with plans of their own are in `wide`.

mod guards;
mod memory;
mod ragged;
mod reduce;
mod scan;
mod select;
mod sort;
mod support;
mod wide;
