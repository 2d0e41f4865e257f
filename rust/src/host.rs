//! Runs kernels on the CPU, for tests. The collectives are the same code as on a GPU.

use crate::target::{MAX_BLOCK_THREADS, run_block};

/// Calls `kernel` in every thread of `blocks` blocks, and returns when all have ended.
///
/// Each thread of a block is a thread of the operating system. Blocks run one after another.
///
/// # Panics
/// With the panic of the first thread that has one. Also if part of a group never reaches a call that the rest waits
/// in, and if `threads` is not 1 to 1024.
#[track_caller]
pub fn launch(blocks: usize, threads: usize, kernel: impl Fn() + Sync) {
    assert!((1..=MAX_BLOCK_THREADS as usize).contains(&threads), "cohort: a block has 1 to 1024 threads");
    for index in 0..blocks {
        run_block(index, blocks, threads as u32, &kernel);
    }
}
