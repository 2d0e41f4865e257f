//! Times the kernels of `timed.rs`, `timed_sorts.rs` and `peer.cu` on the same data, and writes CSV.

use checks::rounds::{
    compose_round, histogram_round, is_close, one_to_two, scan_round, sort_round, sum_round, top_k_round,
};
use checks::timed::{COPY_ITEMS, ITEMS, THREADS};
use checks::timed_sorts::{SELECTED_ITEMS, SORTED_ITEMS};
use checks::values::{Affine, Random, Sample};
use driver::{Buffer, Gpu, Kernel, Module, Result};
use std::time::{Duration, Instant};

const ROUNDS: u64 = 500;
const WAVES: usize = 4;
const RUNS: usize = 15;
const COPIED_ITEMS: usize = 1 << 28;
const EVICTION_BYTES: usize = 256 << 20;

struct Bench<'a> {
    gpu: &'a Gpu,
    sides: [(&'a str, Module); 2],
    read_all: Kernel,
    spare: Buffer<'a, u8>,
}

impl Bench<'_> {
    fn time_once(&self, work: &impl Fn() -> Result<()>) -> Result<f64> {
        // SAFETY: each thread reads 16 bytes of the buffer.
        unsafe { self.gpu.launch(self.read_all, EVICTION_BYTES / 16 / THREADS, THREADS, &self.spare.arguments())? };
        self.gpu.time(work)
    }

    /// The median time from a cold L2 cache, once the clocks have settled.
    fn time(&self, work: impl Fn() -> Result<()>) -> Result<f64> {
        let settled = Instant::now() + Duration::from_millis(50);
        while Instant::now() < settled {
            self.time_once(&work)?;
        }
        let mut times = (0..RUNS).map(|_| self.time_once(&work)).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(times[RUNS / 2])
    }

    /// Times both sides. Each counts only if `is_right` accepts its output.
    fn compare<T: Sample>(
        &self,
        (row, name): (&str, &str),
        input: &[T],
        (items, extra): (usize, &[u64]),
        floor: Option<f64>,
        is_right: impl Fn(&[T]) -> bool,
    ) -> Result<()> {
        let (blocks, on_gpu) = (input.len() / (THREADS * items), self.gpu.upload(input)?);
        let time_side = |(side, module): &(&str, Module)| -> Result<f64> {
            let output = self.gpu.upload(&vec![T::from_random(0); input.len()])?;
            let kernel = self.gpu.kernel(module, name)?;
            let arguments = [&on_gpu.arguments(), &output.arguments(), extra].concat();
            // SAFETY: both sides take two slices of whole tiles, and then `extra`.
            let us = self.time(|| unsafe { self.gpu.launch(kernel, blocks, THREADS, &arguments) })?;
            if is_right(&output.download()?) { Ok(us) } else { Err(format!("{name} is wrong in {side}").into()) }
        };
        let (ours, peer) = (time_side(&self.sides[0])?, time_side(&self.sides[1])?);
        let floor = floor.map(|us| format!("{us:.2}")).unwrap_or_default();
        println!("{row},{ours:.2},{floor},cpp,{peer:.2}");
        Ok(())
    }

    /// Times a collective with the chip full, and checks the last tile against `round` of a serial loop.
    fn compare_loop<T: Sample>(
        &self,
        (row, name, items): (&str, &str, usize),
        make: fn(u64) -> T,
        round: fn(&mut [T]),
        agree: fn(&T, &T) -> bool,
    ) -> Result<()> {
        let input = random(WAVES * self.gpu.resident_threads()? * items, make);
        let last = input.len() - THREADS * items;
        let mut expected = input[last..].to_vec();
        (0..ROUNDS).for_each(|_| round(&mut expected));
        let is_right = |found: &[T]| expected.iter().zip(&found[last..]).all(|(a, b)| agree(a, b));
        self.compare((row, name), &input, (items, &[ROUNDS]), None, is_right)
    }

    fn compare_copy(&self) -> Result<()> {
        let input = random(COPIED_ITEMS, one_to_two);
        let floor = {
            let (from, to) = (self.gpu.upload(&input)?, self.gpu.upload(&input)?);
            self.time(|| to.copy_from(&from))?
        };
        self.compare(("rust,copy", "copy"), &input, (COPY_ITEMS, &[]), Some(floor), |found| found == input)
    }
}

fn random<T>(len: usize, make: fn(u64) -> T) -> Vec<T> {
    let mut random = Random(1);
    (0..len).map(|_| make(random.bits())).collect()
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [ours, peer] = &arguments[..] else { return Err("usage: bench TIMED.ptx PEER.ptx".into()) };
    let gpu = Gpu::open()?;
    let sides = [("Rust", gpu.load(ours)?), ("C++", gpu.load(peer)?)];
    let read_all = gpu.kernel(&sides[1].1, "read_all")?;
    let bench = Bench { gpu: &gpu, sides, read_all, spare: gpu.upload(&vec![0; EVICTION_BYTES])? };

    println!("suite,case,ours_us,floor_us,peer,peer_us");
    bench.compare_loop(("rust,block_sum", "block_sum", ITEMS), one_to_two, sum_round, is_close)?;
    let closure = ("rust,block_reduce_closure", "block_reduce_closure", ITEMS);
    bench.compare_loop(closure, Affine::from_random, compose_round, Affine::eq)?;
    let on_words = |case, round| bench.compare_loop(case, u32::from_random, round, u32::eq);
    on_words(("rust,block_inclusive_sum", "block_inclusive_sum", ITEMS), scan_round)?;
    bench.compare_copy()?;
    on_words(("kernels,rust_block_sort/u32/256x8", "block_sort", SORTED_ITEMS), sort_round)?;
    on_words(("kernels,rust_block_sort_small_scratch/u32/256x8", "block_small_sort", SORTED_ITEMS), sort_round)?;
    on_words(("kernels,rust_block_histogram_sort/uniform", "block_histogram_sort", SORTED_ITEMS), histogram_round)?;
    on_words(("kernels,rust_block_top_k/f32/256x16/8", "block_top_8", SELECTED_ITEMS), top_k_round::<8>)?;
    on_words(("kernels,rust_block_top_k/f32/256x16/50", "block_top_50", SELECTED_ITEMS), top_k_round::<50>)
}
