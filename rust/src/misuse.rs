//! Code that must not compile. `check.sh` also looks for each reason in the compiler's output.

macro_rules! doctests {
    ($fence:literal: $($name:ident, $reason:literal: $code:expr;)*) => {$(
        #[doc = concat!("```", $fence, "\n", "use cohort::{host, prelude::*};
            fn kernel(block: Block<64>, x: u32, striped: Items<u32, 2, Striped>) {
                const NEED: usize = ScratchSize::reduce::<Block<64>, u32>().bytes;
                let _ = ", stringify!($code), ";
            }
            host::launch(1, 64, || kernel(unsafe { Block::current() }, 1, Items::new([1, 2])));\n```")]
        #[allow(non_camel_case_types)]
        struct $name;
    )*};
}

doctests! { "":
    exact_scratch, "": block.scratch(Scratch::<_, NEED>::new(block)).sum(x) + block.sum(striped);
}

doctests! { "compile_fail":
    striped_scan, "cohort: a scan needs blocked items": block.inclusive_sum(striped);
    small_scratch, "cohort: the scratch is smaller": block.scratch(Scratch::<_, { NEED - 1 }>::new(block)).sum(x);
    huge_scratch, "cohort: the scratch would pass 48 KiB": Scratch::<_, 50_000>::new(block);
    no_start, "cohort: an exclusive scan needs init": block.exclusive_scan(x, u32::max);
    two_starts, "cohort: a scan takes init or prefix": block.init(x).prefix(|total: u32| total).inclusive_sum(x);
    repeated_option, "cohort: an option is given twice": block.valid(1).valid(2).sum(x);
    foreign_option, "cohort: only a scan, shift or adjacent_difference takes reverse": block.reverse().sum(x);
    no_fill, "cohort: a load with a valid count needs a fill": block.valid(1).load::<u32>(&[x]);
    few_counters, "cohort: K counters a thread do not cover": block.histogram::<65, 1>(x);
    odd_part, "cohort: a block splits by a power of two": block.partition::<5>();
    striped_sort, "cohort: this call needs blocked items": block.sort(striped);
    unlike_payloads, "cohort: two payloads of one call need the same size": block.scatter(striped, x);
    no_order, "cohort: `(u32, u32)` is no number": block.sort((x, x));
    two_directions, "cohort: give ascending or descending": block.ascending().descending().sort(x);
    compared_bits, "cohort: key_bits needs numbers as keys": block.key_bits(0..4).using(|a, b| a < b).sort(x);
    restart_without_start, "cohort: an exclusive scan that restarts needs init":
        block.restart_at(true).prefix(|total: u32| total).exclusive_scan(x, u32::max);
    ordered_warp_stripes, "cohort: a block reduces warp-striped items only with a built-in operator":
        block.reduce(Items::<_, 2, WarpStriped>::new([x; 2]), u32::max);
    sent_group, "cannot be sent between threads": std::thread::spawn(move || block.sync());
}

/// ```compile_fail
/// type Bytes<'a> = &'a [u8];
/// fn kernel(_: Bytes) {}
/// cohort::export_kernel!(kernel(bytes: Bytes));
/// ```
struct DisguisedSlice;
