//! The test kernels of `cohort::calls`. `serial_arranging.rs` has the same as serial loops.

use crate::coded::Coded;
use crate::kernels::{Log, Work, with_tile};
use crate::values::{Padded, Sample};
use cohort::Layout;
use cohort::calls::Number;
use cohort::prelude::*;
use core::marker::PhantomData;

/// Declares a work on words. Its body has the group's call `tile`, with or without a valid count.
macro_rules! work {
    (
        $(#[$doc:meta])* $name:ident[$($parameter:tt)*][$($argument:ty),*][$($phantom:ty),*]:
        $items:expr, $results:expr,
        |$group:ident, $tile:ident, $input:ident, $out:ident, $count:ident| $body:block
    ) => {
        $(#[$doc])*
        pub struct $name<$($parameter)*>(PhantomData<($($phantom,)*)>);

        impl<$($parameter)*> Work for $name<$($argument),*> {
            type Item = u32;
            const ITEMS: usize = $items;
            const RESULTS: usize = $results;

            fn run<G: Group, const PARTIAL: bool>($group: G, $input: &[u32], $out: &mut Log<G, u32>, valid: usize) {
                let $count = valid.min($group.size() * $items);
                with_tile!($group, valid, |$tile| $body);
            }
        }
    };
}

impl<G: Group> Log<'_, G, u32> {
    fn coded<T: Coded, const N: usize, L: Layout>(&mut self, x: Items<T, N, L>) {
        self.tile(x.map(T::encode));
    }
}

fn load<T: Coded, const N: usize, L: Layout>(group: impl Group, input: &[u32]) -> Items<T, N, L> {
    group.load::<Items<u32, N, L>>(input).map(T::decode)
}

/// The position of each of a thread's items.
fn positions<const N: usize, L: Layout>(group: impl Group) -> Items<i32, N, L> {
    group.exchange(Items::<_, N>::new(core::array::from_fn(|i| (group.rank() * N + i) as i32)))
}

work! {
    /// Loads and stores warp-striped items, and takes them through every pair of layouts.
    Exchanges[T: Coded, const N: usize][T, N][T]: N, 8 * N, |group, tile, input, out, count| {
        let words: Items<u32, N, WarpStriped> = tile.load_or(&input[..count], 7);
        words.iter().for_each(|&word| out.each(word));
        tile.store(out.next(N), words);
        let blocked: Items<T, N> = group.exchange(words.map(T::decode));
        let striped: Items<T, N, Striped> = group.exchange(blocked);
        let by_warps: Items<T, N, WarpStriped> = group.exchange(striped);
        out.coded(blocked);
        out.coded(striped);
        out.coded(by_warps);
        out.coded::<T, N, Striped>(group.exchange(by_warps));
        out.coded::<T, N, Blocked>(group.exchange(striped));
        out.coded::<T, N, WarpStriped>(group.exchange(blocked));
    }
}

/// A permutation of a tile of `len`.
pub fn mirrored(position: i32, len: usize, seed: u32) -> i32 {
    ((seed % 1000 + len as u32 - position as u32) % len as u32) as i32
}

/// A position that lies outside the tile for some words, on either side.
pub fn wild(word: u32, len: usize) -> i32 {
    (word % (len as u32 + 8)) as i32 - 4
}

work! {
    /// Scatters, gathers, rotates and broadcasts.
    Permutes[T: Coded, const N: usize, L: Layout][T, N, L][T, L]: N, 6 * N, |group, tile, input, out, _count| {
        let (x, words) = (load::<T, N, L>(group, input), group.load::<Items<u32, N, L>>(input));
        let (len, fill, places) = (group.size() * N, T::decode(9), positions::<N, L>(group));
        let mirror = places.map(|place| mirrored(place, len, input[0]));
        out.coded(tile.scatter(x, mirror));
        out.coded(tile.guarded().fill(fill).scatter(x, mirror.map(|rank| i64::from(rank) * 2 - 3)));
        out.coded(group.gather(x, mirror));
        out.coded(tile.fill(fill).gather(x, words.map(|word| wild(word, len))));
        out.coded(tile.rotate(x, input[0] as i32 as isize));
        out.coded(group.broadcast(x, input[0] as usize % group.size()));
    }
}

/// A flag that is set so rarely that some tiles have none.
pub fn is_rare(word: u32) -> bool {
    word.is_multiple_of(47)
}

work! {
    /// Finds extrema in each way, and votes.
    Finds[T: Coded + Number, const N: usize, L: Layout][T, N, L][T, L]: N, 10, |group, tile, input, out, _count| {
        let (x, words) = (load::<T, N, L>(group, input), group.load::<Items<u32, N, L>>(input));
        let coded = |found: Option<(T, usize)>| found.map(|(value, index)| (value.encode(), index));
        let by_key = tile.by(|word: u32| (word % 5) as i8 - 2).argmax(words);
        let by_less = tile.using(|a: u32, b: u32| a % 7 < b % 7).argmin(words);
        for found in [coded(tile.argmin(x)), coded(tile.argmax(x)), by_key, by_less] {
            let (value, index) = found.unwrap_or((0, usize::MAX));
            out.each(value);
            out.each(index as u32);
        }
        out.each(tile.any(words.map(is_rare)).into());
        out.each(tile.all(words.map(|word| !is_rare(word))).into());
    }
}

work! {
    /// Compacts, and looks at neighbours.
    Runs[const N: usize][N][]: N, 10 * N + 1, |group, tile, input, out, _count| {
        let x: Items<u32, N> = group.load(input);
        let (few, flags) = (x.map(|word| word % 3), x.map(|word| word % 3 == 0));
        let (kept, count) = tile.compact(x, flags);
        out.tile(kept);
        out.each(count as u32);
        out.coded(tile.fill(Padded::decode(9)).compact(x.map(Padded::decode), flags).0);
        out.tile(tile.shift(x, 5));
        out.tile(tile.reverse().shift(x, 5));
        out.tile(tile.adjacent_difference(x));
        out.tile(tile.reverse().edge(5).using(|item: u32, next: u32| item ^ next >> 1).adjacent_difference(x));
        out.tile(tile.head_flags(few).map(u32::from));
        out.tile(tile.edge(1).by(|word: u32| word % 3).head_flags(x).map(u32::from));
        out.tile(tile.tail_flags(few).map(u32::from));
        out.tile(tile.edge(1).using(|earlier: u32, later: u32| earlier < later).tail_flags(few).map(u32::from));
    }
}

/// Segments are short in some tiles, and in others span many threads.
pub fn is_head(word: u32, seed: u32) -> bool {
    word.is_multiple_of(if seed & 1 == 0 { 3 } else { 29 })
}

work! {
    /// Scans segments in both directions, with each way to start.
    Restarts[T: Coded + Sample, const N: usize][T, N][T]: N, 4 * N + 1, |group, tile, input, out, _count| {
        let (x, words) = (load::<T, N, Blocked>(group, input), group.load::<Items<u32, N>>(input));
        let (segments, start) = (tile.restart_at(words.map(|word| is_head(word, input[0]))), T::decode(9));
        out.coded(segments.prefix(|total| start.then(total)).inclusive_scan(x, T::operator()));
        let (values, aggregate) = segments.init(start).reverse().with_aggregate().exclusive_scan(x, T::operator());
        out.coded(values);
        out.each(aggregate.encode());
        out.coded(segments.init(start).inclusive_scan(x, T::operator()));
        out.tile(segments.prefix(|total: u32| !total).exclusive_sum(words));
    }
}

work! {
    /// Sorts numbers in both directions.
    Orders[T: Coded + Number, const N: usize][T, N][T]: N, 3 * N, |group, tile, input, out, _count| {
        let x = load::<T, N, Blocked>(group, input);
        let (keys, values) = tile.sort_by_key(x, group.load::<Items<u32, N>>(input));
        out.coded(keys);
        out.tile(values);
        out.coded(tile.descending().sort(x));
    }
}

/// A range of up to 7 of a 16-bit key's bits, which may be empty.
pub fn some_bits(seed: u32) -> core::ops::Range<u32> {
    seed % 10..seed % 10 + (seed >> 8) % 8
}

work! {
    /// Sorts structs by a key and by a comparator, and takes the first of them.
    OrdersStructs[const N: usize][N][]: N, 4 * N, |group, tile, input, out, count| {
        let (x, words) = (load::<Padded, N, Blocked>(group, input), group.load::<Items<u32, N>>(input));
        out.coded(tile.by(|item: Padded| item.2 as i16).key_bits(some_bits(input[0])).small_scratch().sort(x));
        let (keys, values) = tile.using(|a: u32, b: u32| a % 11 < b % 11).descending().sort_by_key(words, x);
        out.tile(keys);
        out.coded(values);
        out.coded(tile.by(|item: Padded| item.2 as u8).ascending().top_k(x, count / 2));
    }
}

/// A k for each method: a tournament, a few keys, and most of them.
pub fn some_k(method: usize, seed: u32, count: usize) -> usize {
    let seed = seed as usize % 8;
    match method {
        0 => 2 * seed + 1,
        1 => 33 + seed,
        _ => count.saturating_sub(seed),
    }
    .min(count)
}

work! {
    /// Takes the greatest numbers, by each method.
    Tops[T: Coded + Number, const N: usize][T, N][T]: N, 6 * N, |group, tile, input, out, count| {
        let (x, words) = (load::<T, N, Blocked>(group, input), group.load::<Items<u32, N>>(input));
        // The bound is 3, but the compiler cannot know that, so it keeps one copy of the call.
        for method in 0..input.len().clamp(2, 3) {
            let (keys, values) = tile.top_k_by_key(x, words, some_k(method, input[0], count));
            out.coded(keys);
            out.tile(values);
        }
    }
}

work! {
    /// Counts by sorting, into floats.
    SortedCounts[const BINS: usize, const K: usize][BINS, K][]: 3, K, |group, tile, input, out, _count| {
        let samples = group.load::<Items<u32, 3, Striped>>(input).map(|word| wild(word, BINS));
        out.tile(tile.by_sorting().histogram_of::<f32, BINS, K>(samples).map(f32::to_bits));
    }
}
