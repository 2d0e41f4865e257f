//! The test kernels: which work runs in which group. Together they take each path of the algorithms.

use crate::arranging::{Exchanges, Finds, Orders, OrdersStructs, Permutes, Restarts, Runs, SortedCounts, Tops};
use crate::kernels::{Counts, Moves, Reduces, Scans, SharesScratch, Work, kernel};
use crate::values::{Affine, Padded, ThreeBytes};
use cohort::{Block, Blocked, DynBlock, Part, ScratchSize, SliceMut, Striped, Warp, WarpStriped, export_kernel};

type Item<W> = <W as Work>::Item;

const WHOLE: bool = false;
const PARTIAL: bool = true;

/// Compares one kernel with its serial loop, on data from a seed.
#[cfg(not(target_arch = "nvptx64"))]
pub type Case = fn(&crate::compare::BackEnd, u64) -> driver::Result<()>;

macro_rules! cases {
    ($($name:ident: $work:ty, $group:ty, $threads:literal, $partial:ident;)*) => {
        $(
            fn $name(input: &[Item<$work>], output: SliceMut<Item<$work>>, valid: usize, shift: usize) {
                kernel::<$work, $group, $threads, $partial>(input, output, valid, shift);
            }
            export_kernel!($name(input: &[Item<$work>], output: SliceMut<Item<$work>>, valid: usize, shift: usize));
        )*

        /// Every case.
        #[cfg(not(target_arch = "nvptx64"))]
        pub const ALL: &[Case] = &[$(|back_end, seed| {
            crate::compare::compare::<$work, $group, $threads, $partial>(stringify!($name), back_end, seed)
        }),*];
    };
}

const fn sharing<G: cohort::Group>() -> usize {
    ScratchSize::reduce::<G, u32>().max(ScratchSize::scan::<G, u32>()).max(ScratchSize::histogram::<G>(32)).bytes
}

// The work, its group, the threads of a block, and whether the calls take a valid count.
cases! {
    reduce_in_warp: Reduces<Affine, 3>, Warp, 64, PARTIAL;
    reduce_by_instruction: Reduces<f32, 1>, Part<32, Block<45>>, 45, PARTIAL;
    reduce_by_butterfly: Reduces<f64, 2>, Part<8, Warp>, 32, WHOLE;
    reduce_in_fives: Reduces<Padded, 2, Striped>, Part<5, Warp>, 32, PARTIAL;
    reduce_in_one_thread: Reduces<Padded, 3>, Part<1, Warp>, 32, PARTIAL;
    reduce_in_narrow_block: Reduces<u8, 4>, Block<20>, 20, WHOLE;
    reduce_by_warps: Reduces<i16, 3, Striped>, Block<100>, 100, PARTIAL;
    reduce_by_whole_warps: Reduces<i32, 2>, Block<96>, 96, WHOLE;
    reduce_by_rows: Reduces<ThreeBytes, 2>, Block<150>, 150, PARTIAL;
    reduce_by_short_members: Reduces<f64, 1>, Block<131>, 131, WHOLE;
    reduce_stripes_in_block: Reduces<Affine, 2, Striped>, Block<64>, 64, WHOLE;
    reduce_in_largest_block: Reduces<Padded, 1>, Block<1024>, 1024, WHOLE;

    scan_in_warp: Scans<u32, 1>, Warp, 32, PARTIAL;
    scan_in_parts_of_parts: Scans<Affine, 2>, Part<3, Part<11, Warp>>, 32, PARTIAL;
    scan_in_parts_of_block: Scans<f32, 1>, Part<16, Block<40>>, 40, WHOLE;
    scan_in_block_of_one: Scans<i16, 3>, Block<1>, 1, PARTIAL;
    scan_by_rows: Scans<ThreeBytes, 3>, Block<70>, 70, PARTIAL;
    scan_by_full_rows: Scans<u32, 4>, Block<256>, 256, WHOLE;
    scan_by_members: Scans<Affine, 1>, Block<135>, 135, PARTIAL;
    scan_by_short_members: Scans<Padded, 2>, Block<67>, 67, WHOLE;

    move_by_trades: Moves<u32, 32>, Block<40>, 40, PARTIAL;
    move_whole_warps: Moves<Affine, 4>, Warp, 64, WHOLE;
    move_bytes: Moves<u8, 6>, Part<7, Warp>, 32, PARTIAL;
    move_padded: Moves<Padded, 2>, Block<33>, 33, WHOLE;

    count_in_block: Counts<100, 2>, Block<70>, 70, PARTIAL;
    count_in_windows: Counts<300, 10, Striped>, Warp, 64, PARTIAL;
    count_in_parts: Counts<9, 5>, Part<5, Warp>, 32, WHOLE;

    share_in_block: SharesScratch<{ sharing::<Block<90>>() }>, Block<90>, 90, PARTIAL;
    share_in_warps: SharesScratch<{ sharing::<Warp>() }>, Warp, 96, WHOLE;

    reduce_warp_stripes: Reduces<i32, 3, WarpStriped>, Block<70>, 70, PARTIAL;
    reduce_in_small_dyn_block: Reduces<Affine, 1>, DynBlock, 21, WHOLE;
    reduce_in_dyn_block: Reduces<u32, 2, Striped>, DynBlock, 75, PARTIAL;
    scan_in_dyn_block: Scans<u32, 2>, DynBlock, 43, WHOLE;
    count_in_dyn_block: Counts<100, 3>, DynBlock, 37, PARTIAL;

    exchange_words: Exchanges<u32, 8>, Block<40>, 40, PARTIAL;
    exchange_structs: Exchanges<ThreeBytes, 3>, DynBlock, 35, WHOLE;
    permute_in_block: Permutes<i16, 4, Blocked>, Block<36>, 36, PARTIAL;
    permute_structs: Permutes<Padded, 2, Striped>, Part<8, Block<13>>, 13, PARTIAL;
    permute_by_shuffles: Permutes<f64, 1, Blocked>, Part<5, Warp>, 32, WHOLE;
    find_by_instruction: Finds<f32, 2, Blocked>, Part<32, Block<37>>, 37, PARTIAL;
    find_in_block: Finds<i16, 2, WarpStriped>, Block<35>, 35, PARTIAL;
    runs_in_block: Runs<3>, Block<34>, 34, PARTIAL;
    runs_in_parts: Runs<1>, Part<4, DynBlock>, 11, WHOLE;
    restart_in_block: Restarts<Affine, 3>, Block<34>, 34, PARTIAL;
    restart_in_parts: Restarts<u32, 1>, Part<8, Block<16>>, 16, WHOLE;

    order_by_digits: Orders<i16, 4>, Block<33>, 33, PARTIAL;
    order_floats_by_digits: Orders<f32, 2>, DynBlock, 5, WHOLE;
    order_by_merging: Orders<f64, 3>, Part<8, Block<11>>, 11, PARTIAL;
    order_structs: OrdersStructs<2>, Block<37>, 37, PARTIAL;
    top_in_block: Tops<f32, 2>, Block<41>, 41, PARTIAL;
    top_of_wide_keys: Tops<i128, 2>, Block<33>, 33, WHOLE;
    top_in_small_dyn_block: Tops<i16, 3>, DynBlock, 13, PARTIAL;
    top_in_parts: Tops<u32, 4>, Part<8, Block<14>>, 14, PARTIAL;
    count_by_sorting: SortedCounts<64, 2>, Block<33>, 33, PARTIAL;
}
