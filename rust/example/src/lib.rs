//! A crate of kernels: `build-ptx.sh` compiles it for a GPU, and `cargo test` runs it on the CPU.
// [kernel]
#![no_std]

use cohort::{Block, Collectives, Items, Scalar, SliceMut};

pub const THREADS: usize = 128;

/// The map y -> ay + b.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Step(pub f32, pub f32);
impl Scalar for Step {}

/// Solves `y[i] = a[i] y[i - 1] + b[i]` from y = 0. Each block takes one row of `width` steps.
pub fn recurrence(steps: &[Step], y: SliceMut<f32>, width: usize) {
    // SAFETY: all threads make the same calls, and each block stores only its own row.
    let block = unsafe { Block::<THREADS>::current() };
    let compose = |first: Step, then: Step| Step(first.0 * then.0, first.1 * then.0 + then.1);
    let row = cohort::block_index() * width;
    let mut so_far = Step(1.0, 0.0);
    for start in (0..width).step_by(THREADS * 4) {
        let tile = block.valid(width - start);
        let x: Items<Step, 4> = tile.load_or(&steps[row + start..], Step(1.0, 0.0));
        let chain = |aggregate| {
            let before = so_far;
            so_far = compose(before, aggregate);
            before
        };
        let composed = tile.prefix(chain).inclusive_scan(x, compose);
        tile.store(y.skip(row + start), composed.map(|step| step.1));
    }
}
cohort::export_kernel!(recurrence(steps: &[Step], y: SliceMut<f32>, width: usize));
// [kernel]
