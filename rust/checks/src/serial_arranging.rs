//! What the kernels of `arranging.rs` must give, by serial loops.

use crate::arranging::{
    Exchanges, Finds, Orders, OrdersStructs, Permutes, Restarts, Runs, SortedCounts, Tops, is_head, is_rare, mirrored,
    some_bits, some_k, wild,
};
use crate::coded::Coded;
use crate::serial::Expected::{self, Is, Unspecified, Untouched};
use crate::serial::{Serial, count};
use crate::values::{Padded, Sample};
use cohort::calls::Number;
use cohort::{Blocked, Layout, Striped};
use std::any::TypeId;
use std::cmp::Ordering;

type Words = Vec<Expected<u32>>;

fn decoded<T: Coded>(words: &[u32]) -> Vec<T> {
    words.iter().copied().map(T::decode).collect()
}

fn coded<T: Coded>(x: impl IntoIterator<Item = T>) -> Words {
    x.into_iter().map(|item| Is(item.encode())).collect()
}

fn plain(words: impl IntoIterator<Item = u32>) -> Words {
    words.into_iter().map(Is).collect()
}

fn first(mut words: Words, k: usize) -> Words {
    words[k..].fill(Unspecified);
    words
}

/// The positions of a thread's items.
fn held<L: Layout>(rank: usize, size: usize, n: usize) -> impl Iterator<Item = usize> {
    let warp = rank - rank % 32;
    let (first, apart) = match TypeId::of::<L>() {
        layout if layout == TypeId::of::<Blocked>() => (rank * n, 1),
        layout if layout == TypeId::of::<Striped>() => (rank, size),
        _ => (warp * n + rank % 32, (size - warp).min(32)),
    };
    (0..n).map(move |i| first + i * apart)
}

fn is_nan<T: PartialOrd>(x: &T) -> bool {
    x.partial_cmp(x).is_none()
}

fn natural<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}

/// The words with the first `valid` in stable order.
fn sorted(words: &[u32], valid: usize, order: impl Fn(u32, u32) -> Ordering) -> Vec<u32> {
    let mut words = words.to_vec();
    words[..valid].sort_by(|&a, &b| order(a, b));
    words
}

impl<T: Coded, const N: usize> Serial for Exchanges<T, N> {
    fn serial(x: &[u32], size: usize, valid: usize) -> Words {
        let loaded: Vec<_> = (0..x.len()).map(|i| if i < valid { x[i] } else { 7 }).collect();
        let position = |rank, i| held::<cohort::WarpStriped>(rank, size, N).nth(i).expect("a thread has N items");
        let own = plain((0..N * size).map(|at| loaded[position(at % size, at / size)]));
        let stored = (0..x.len()).map(|i| if i < valid { Is(x[i]) } else { Untouched }).collect();
        [own, stored, coded(decoded::<T>(&loaded)).repeat(6)].concat()
    }
}

impl<T: Coded, const N: usize, L: Layout> Serial for Permutes<T, N, L> {
    fn serial(words: &[u32], size: usize, valid: usize) -> Words {
        let (x, len, fill) = (decoded::<T>(words), words.len(), T::decode(9));
        let mirror = |i: usize| mirrored(i as i32, len, words[0]) as usize;
        let (mut sent, mut guarded, mut rotated, mut spread) = (x.clone(), vec![fill; len], x.clone(), x.clone());
        for (i, &item) in x[..valid].iter().enumerate() {
            sent[mirror(i)] = item;
            if let Some(place) = guarded.get_mut((mirror(i) * 2).wrapping_sub(3)) {
                *place = item;
            }
            rotated[i] = x[(i as i64 + i64::from(words[0] as i32)).rem_euclid(valid as i64) as usize];
        }
        for rank in 0..size {
            let sender = held::<L>(words[0] as usize % size, size, N);
            held::<L>(rank, size, N).zip(sender).for_each(|(to, from)| spread[to] = x[from]);
        }
        let gathered = coded((0..len).map(|i| x[mirror(i)]));
        let filled = coded(words.iter().map(|&word| *x[..valid].get(wild(word, len) as usize).unwrap_or(&fill)));
        [coded(sent), coded(guarded), gathered, filled, coded(rotated), coded(spread)].concat()
    }
}

impl<T: Coded + Number, const N: usize, L: Layout> Serial for Finds<T, N, L> {
    fn serial(words: &[u32], size: usize, valid: usize) -> Words {
        let (words, x) = (&words[..valid], decoded::<T>(&words[..valid]));
        let best = |order: &dyn Fn(&usize, &usize) -> Ordering| (0..valid).min_by(order);
        let first_nan = x.iter().position(is_nan);
        let in_x = |index: Option<usize>| index.map_or([0, !0], |i| [x[i].encode(), i as u32]);
        let in_words = |index: Option<usize>| index.map_or([0, !0], |i| [words[i], i as u32]);
        let any = words.iter().copied().any(is_rare);
        let results = [
            in_x(first_nan.or(best(&|&a, &b| natural(&x[a], &x[b])))),
            in_x(first_nan.or(best(&|&a, &b| natural(&x[b], &x[a])))),
            in_words(best(&|&a, &b| (words[b] % 5).cmp(&(words[a] % 5)))),
            in_words(best(&|&a, &b| (words[a] % 7).cmp(&(words[b] % 7)))),
            [any.into(), (!any).into()],
        ];
        results.as_flattened().iter().flat_map(|&result| vec![Is(result); size]).collect()
    }
}

impl<const N: usize> Serial for Runs<N> {
    fn serial(x: &[u32], size: usize, valid: usize) -> Words {
        let kept: Vec<_> = x[..valid].iter().copied().filter(|word| word % 3 == 0).collect();
        let (previous, next) = (|i: usize| i.checked_sub(1).map(|i| x[i]), |i: usize| x[..valid].get(i + 1).copied());
        let items = |f: &dyn Fn(usize) -> u32| plain((0..x.len()).map(|i| if i < valid { f(i) } else { x[i] }));
        let flags = |f: &dyn Fn(usize) -> bool| plain((0..x.len()).map(|i| u32::from(i < valid && f(i))));
        [
            plain((0..x.len()).map(|i| *kept.get(i).unwrap_or(&x[i]))),
            vec![Is(kept.len() as u32); size],
            coded((0..x.len()).map(|i| Padded::decode(*kept.get(i).unwrap_or(&9)))),
            items(&|i| previous(i).unwrap_or(5)),
            items(&|i| next(i).unwrap_or(5)),
            items(&|i| x[i].wrapping_sub(previous(i).unwrap_or(0))),
            items(&|i| x[i] ^ next(i).unwrap_or(5) >> 1),
            flags(&|i| previous(i).is_none_or(|other| other % 3 != x[i] % 3)),
            flags(&|i| previous(i).unwrap_or(1) % 3 != x[i] % 3),
            flags(&|i| next(i).is_none_or(|other| other % 3 != x[i] % 3)),
            flags(&|i| x[i] % 3 >= next(i).unwrap_or(1) % 3),
        ]
        .concat()
    }
}

/// Scans the items at `order` from `running`, and from `restart` at each head. Also gives the last running total.
fn scan_segments<T: Sample>(
    (x, words): (&[T], &[u32]),
    order: impl Iterator<Item = usize>,
    (mut running, restart): (Option<T>, Option<T>),
    exclusive: bool,
) -> (Vec<T>, Option<T>) {
    let mut results = x.to_vec();
    for i in order {
        let before = if is_head(words[i], words[0]) { restart } else { running };
        let through = before.map_or(x[i], |before| before.then(x[i]));
        results[i] = if exclusive { before.expect("an exclusive scan has a start") } else { through };
        running = Some(through);
    }
    (results, running)
}

impl<T: Coded + Sample, const N: usize> Serial for Restarts<T, N> {
    fn serial(words: &[u32], size: usize, valid: usize) -> Words {
        let (x, start) = (decoded::<T>(words), T::decode(9));
        let (items, sums, from_start) = ((&x[..], words), (words, words), (Some(start), Some(start)));
        let prefix = scan_segments(items, 0..valid, (None, None), false).1.map(|total| start.then(total));
        let reversed = scan_segments(items, (0..valid).rev(), (None, None), false).1.or(T::IDENTITY);
        let sum_prefix = scan_segments(sums, 0..valid, (None, None), false).1.map(|total| !total);
        [
            coded(scan_segments(items, 0..valid, (prefix, None), false).0),
            coded(scan_segments(items, (0..valid).rev(), from_start, true).0),
            vec![reversed.map_or(Unspecified, |total| Is(total.encode())); size],
            coded(scan_segments(items, 0..valid, from_start, false).0),
            plain(scan_segments(sums, 0..valid, (sum_prefix, Some(0)), true).0),
        ]
        .concat()
    }
}

impl<T: Coded + Number, const N: usize> Serial for Orders<T, N> {
    fn serial(words: &[u32], _size: usize, valid: usize) -> Words {
        let rising = sorted(words, valid, |a, b| natural(&T::decode(a), &T::decode(b)));
        let falling = sorted(words, valid, |a, b| natural(&T::decode(b), &T::decode(a)));
        [coded(decoded::<T>(&rising)), plain(rising), coded(decoded::<T>(&falling))].concat()
    }
}

impl<const N: usize> Serial for OrdersStructs<N> {
    fn serial(words: &[u32], _size: usize, valid: usize) -> Words {
        let (bits, field) = (some_bits(words[0]), |word| u32::from(Padded::decode(word).2));
        let digits = |word| ((field(word) ^ 0x8000) % (1 << bits.end)) >> bits.start;
        let by_bits = sorted(words, valid, |a, b| digits(a).cmp(&digits(b)));
        let falling = sorted(words, valid, |a, b| (b % 11).cmp(&(a % 11)));
        let least = sorted(words, valid, |a, b| (field(a) % 256).cmp(&(field(b) % 256)));
        let structs = |words: &[u32]| coded(decoded::<Padded>(words));
        [structs(&by_bits), plain(falling.clone()), structs(&falling), first(structs(&least), valid / 2)].concat()
    }
}

impl<T: Coded + Number, const N: usize> Serial for Tops<T, N> {
    fn serial(words: &[u32], _size: usize, valid: usize) -> Words {
        let falling = sorted(words, valid, |a, b| natural(&T::decode(b), &T::decode(a)));
        let top = |k| [first(coded(decoded::<T>(&falling)), k), first(plain(falling.clone()), k)].concat();
        (0..3).flat_map(|method| top(some_k(method, words[0], valid))).collect()
    }
}

impl<const BINS: usize, const K: usize> Serial for SortedCounts<BINS, K> {
    fn serial(words: &[u32], size: usize, valid: usize) -> Words {
        let counts = count(words[..valid].iter().map(|&word| wild(word, BINS).into()), BINS, K * size);
        plain(counts.into_iter().map(|count| (count as f32).to_bits()))
    }
}
