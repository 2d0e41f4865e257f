//! Kernels that test and time the collectives. The features choose which go into a PTX file.
#![cfg_attr(target_arch = "nvptx64", no_std)]

#[cfg(feature = "cases")]
mod arranging;
#[cfg(feature = "branches")]
mod branches;
#[cfg(feature = "cases")]
pub mod cases;
#[cfg(feature = "cases")]
mod coded;
#[cfg(all(feature = "cases", not(target_arch = "nvptx64")))]
pub mod compare;
#[cfg(feature = "cases")]
mod groups;
#[cfg(feature = "cases")]
mod kernels;
#[cfg(all(feature = "timed_sorts", not(target_arch = "nvptx64")))]
pub mod rounds;
#[cfg(all(feature = "cases", not(target_arch = "nvptx64")))]
mod serial;
#[cfg(all(feature = "cases", not(target_arch = "nvptx64")))]
mod serial_arranging;
#[cfg(feature = "timed")]
pub mod timed;
#[cfg(feature = "timed_sorts")]
pub mod timed_sorts;
pub mod values;
