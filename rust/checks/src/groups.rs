//! Lets a test name its group by a type.

use cohort::{Block, DynBlock, Group, Part, Warp};
use core::ops::Range;

/// A type of group.
pub trait Kind: Group {
    /// The caller's group.
    ///
    /// # Safety
    /// The kernel keeps the contract of a group.
    unsafe fn enter() -> Self;

    /// The threads of the group that holds `thread`, in a block of `threads`.
    #[cfg_attr(target_arch = "nvptx64", allow(dead_code, reason = "only the serial loops ask"))]
    fn span(thread: usize, threads: usize) -> Range<usize>;
}

fn run_of(width: usize, thread: usize, parent: Range<usize>) -> Range<usize> {
    let start = thread - (thread - parent.start) % width;
    start..parent.end.min(start + width)
}

impl<const N: usize> Kind for Block<N> {
    unsafe fn enter() -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::current() }
    }

    fn span(_thread: usize, threads: usize) -> Range<usize> {
        0..threads
    }
}

impl Kind for DynBlock {
    unsafe fn enter() -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::current() }
    }

    fn span(_thread: usize, threads: usize) -> Range<usize> {
        0..threads
    }
}

impl Kind for Warp {
    unsafe fn enter() -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::current() }
    }

    fn span(thread: usize, threads: usize) -> Range<usize> {
        run_of(32, thread, 0..threads)
    }
}

impl<const N: usize, P: Kind> Kind for Part<N, P> {
    unsafe fn enter() -> Self {
        // SAFETY: the caller's promise.
        unsafe { P::enter() }.partition()
    }

    fn span(thread: usize, threads: usize) -> Range<usize> {
        run_of(N, thread, P::span(thread, threads))
    }
}
