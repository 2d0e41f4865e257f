//! Kernels that test and time the collectives. Each feature is one PTX file.
#![cfg_attr(target_arch = "nvptx64", no_std)]

#[cfg(feature = "branches")]
mod branches;
#[cfg(feature = "timed")]
pub mod timed;
pub mod values;
