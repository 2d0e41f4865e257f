//! Cooperative algorithms for GPU kernels, as one call each on a [`Group`] of threads. Load, store, reduce, scan and
//! histogram are the methods of [`Collectives`]. Sorts, moves and the rest are in [`calls`], and [`prelude`] has all.
//!
//! `build-ptx.sh`, which comes with this crate, compiles kernels for a GPU. Any other build runs them on the CPU:
//!
//! ```
//! use cohort::prelude::*;
//!
//! fn running_sums(input: &[u32], output: SliceMut<u32>) {
//!     // SAFETY: all threads make the same calls, and only one block stores.
//!     let block = unsafe { Block::<64>::current() };
//!     let tile = block.valid(input.len());
//!     let x: Items<u32, 2> = tile.load_or(input, 0);
//!     tile.store(output, tile.inclusive_sum(x));
//! }
//! cohort::export_kernel!(running_sums(input: &[u32], output: SliceMut<u32>));
//!
//! let mut sums = [0; 3];
//! let output = SliceMut::new(&mut sums);
//! cohort::host::launch(1, 64, || running_sums(&[5, 1, 2], output));
//! assert_eq!(sums, [5, 6, 8]);
//! ```
#![no_std]
// Private supertraits seal the public traits, and keep their internals out of reach of generic code.
#![allow(private_bounds)]
#![cfg_attr(target_arch = "nvptx64", allow(internal_features))]
#![cfg_attr(target_arch = "nvptx64", feature(asm_experimental_arch, link_llvm_intrinsics, repr_simd, stdarch_nvptx))]

#[cfg(all(target_arch = "nvptx64", not(cohort_build_ptx)))]
compile_error!("cohort: build kernels with this crate's build-ptx.sh; without its flags, rustc breaks barriers");

#[cfg(not(target_arch = "nvptx64"))]
extern crate std;

pub mod calls;
mod collectives;
mod coop;
mod export;
mod group;
#[cfg(not(target_arch = "nvptx64"))]
pub mod host;
mod items;
mod limit;
#[cfg(doctest)]
mod misuse;
mod number;
pub mod op;
pub mod options;
mod order;
pub mod prelude;
mod scratch;
mod slice;
mod target;
mod words;

pub use collectives::Collectives;
pub use group::{Block, DynBlock, Group, Part, Warp, block_count, block_index};
pub use items::{Blocked, Items, Layout, Payload, Scalar, Striped, Value, WarpStriped};
pub use scratch::{Scratch, ScratchSize};
pub use slice::{SliceMut, Source};
