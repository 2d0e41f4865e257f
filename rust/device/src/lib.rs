//! Cohort's device-wide algorithms for host code, on a GPU or else on the simulator.
//!
//! ```no_run
#![doc = include_str!("../examples/shops.rs")]
//! ```
//!
//! Each algorithm is a method of [`Stream`], and gives a [`Call`]. That takes options, and then [runs](Call::run) or
//! [writes](Call::write) to arrays of your own. The first call for a set of types and options compiles its kernels.
//!
//! The crate loads libcohort on first use: the file that the variable `COHORT_LIBRARY` names, or else the
//! `libcohort.so.0` on the loader's path.
//!
//! # Why it is safe
//!
//! Every array belongs to one stream, and all that touches it goes on that stream, its release included. The borrow
//! checker orders the calls, and the stream keeps that order. So no borrow has to last until work has finished.

pub mod algorithm;
mod algorithms;
mod array;
mod bins;
mod buffer;
mod call;
mod element;
mod error;
mod ffi;
mod function;
pub mod op;
pub mod option;
mod partitions;
mod plan;
mod segments;
mod stream;

pub use array::{Array, Output, Slice, SliceMut};
pub use bins::{Bins, RangeEnd};
pub use buffer::Buffer;
pub use call::{Call, Outputs};
pub use element::{Bf16, Comparable, Complex, ConvertsTo, Element, F16, Float, Integer, Number, Product, Real};
pub use error::{Error, ErrorKind, Result};
pub use function::{Comparison, Function, Operation, Predicate};
pub use partitions::{Groups, Offsets};
pub use segments::{IntoSegments, Segments};
pub use stream::{Device, Stream};
