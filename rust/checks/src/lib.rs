//! Kernels that test and time the collectives. The features choose which go into a PTX file.
#![cfg_attr(target_arch = "nvptx64", no_std)]

#[cfg(feature = "branches")]
mod branches;
#[cfg(feature = "cases")]
pub mod cases;
#[cfg(all(feature = "cases", not(target_arch = "nvptx64")))]
pub mod compare;
#[cfg(feature = "cases")]
mod groups;
#[cfg(feature = "cases")]
mod kernels;
#[cfg(all(feature = "timed", not(target_arch = "nvptx64")))]
pub mod rounds;
#[cfg(all(feature = "cases", not(target_arch = "nvptx64")))]
mod serial;
#[cfg(feature = "timed")]
pub mod timed;
pub mod values;
