//! Kernels that tempt a compiler to copy a barrier or shuffle into both sides of a branch. `counts.txt` has what their
//! PTX must hold. They are compiled, and never run.

use cohort::{Block, Collectives, Group, Scratch, SliceMut, Warp, export_kernel};

/// The shape that jump threading takes apart: the same test on both sides of a call.
macro_rules! between_branches {
    ($name:ident, $group:ident = $current:expr, $call:expr) => {
        fn $name(output: SliceMut<f32>, flag: u32) {
            // SAFETY: all threads make the call, and only the first writes.
            let $group = unsafe { $current };
            let first = $group.rank() == flag as usize;
            let mut mark = false;
            if first {
                $group.write(output, 0, 1.0);
                mark = true;
            }
            let value = $call;
            if mark {
                $group.write(output, 1, value);
            }
        }
        export_kernel!($name(output: SliceMut<f32>, flag: u32));
    };
}

/// A function of the user's, with no word on inlining.
fn sync_in_function(group: impl Group) -> f32 {
    group.sync();
    2.0
}

between_branches!(bare_barrier, block = Block::<64>::current(), {
    block.sync();
    2.0
});
between_branches!(barrier_in_function, block = Block::<64>::current(), sync_in_function(block));
between_branches!(warp_barrier, warp = Warp::current(), sync_in_function(warp));
between_branches!(one_shuffle, pair = Warp::current().partition::<2>(), pair.sum(pair.index() as f32));
between_branches!(warp_instruction, warp = Warp::current(), warp.sum(warp.rank() as u32) as f32);
between_branches!(root_of_block, block = Block::<64>::current(), block.init(1.0).sum_to_root(2.0_f32).unwrap_or(0.0));
between_branches!(
    chained_scan,
    block = Block::<64>::current(),
    block.prefix(|total: f32| total).exclusive_sum(block.rank() as f32)
);

fn raw_scratch(output: SliceMut<f32>, shared: *mut u8) {
    // SAFETY: all threads make the call, and only the first writes.
    let block = unsafe { Block::<64>::current() };
    // SAFETY: the kernel is never run.
    let scratch = unsafe { Scratch::<_, 512>::from_raw(block, shared) };
    if let Some(total) = block.scratch(scratch).sum_to_root(1.0) {
        block.write(output, 0, total);
    }
}
export_kernel!(raw_scratch(output: SliceMut<f32>, shared: *mut u8));
