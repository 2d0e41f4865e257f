//! The vectors that the C++ collectives are also held to. The file says what each call is.

use cohort::op::Minimum;
use cohort::prelude::*;

const VECTORS: &str = include_str!("../../../tests/vectors/collectives.txt");
const START: i16 = 0x0305;

fn compose(first: i16, then: i16) -> i16 {
    let ([a, b], [c, d]) = (first.to_be_bytes(), then.to_be_bytes());
    i16::from_be_bytes([a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)])
}

fn float_of(item: i16) -> f32 {
    *[f32::NAN, -f32::NAN, 0.0, -0.0, f32::INFINITY].get(item as usize % 16).unwrap_or(&f32::from(item >> 12))
}

fn run<const N: usize>(group: impl Group, call: &str, input: &[i16], out: SliceMut<i16>, valid: usize) {
    let (x, striped): (Items<i16, N>, Items<i16, N, Striped>) = (group.load(input), group.load(input));
    let tile = group.valid(valid);
    let from_last = |index, value| {
        if group.rank() == group.size() - 1 {
            group.write(out, index, value);
        }
    };
    let with_aggregate = |(values, aggregate)| {
        group.store::<Items<i16, N>>(out, values);
        from_last(group.size() * N, aggregate);
    };
    let (floats, n) = (x.map(float_of), valid.min(group.size() * N));
    match call {
        "sum" => from_last(0, tile.sum(x)),
        "minimum" => from_last(0, tile.reduce(x, Minimum)),
        "reduce_striped" => from_last(0, tile.init(START).reduce(striped, compose)),
        "reduce_to_root" => {
            if let Some(total) = tile.init(START).reduce_to_root(x, compose) {
                group.write(out, group.rank(), total);
            }
        }
        "inclusive" => group.store(out, tile.inclusive_scan(x, compose)),
        "inclusive_reverse_init" => group.store(out, tile.reverse().init(START).inclusive_scan(x, compose)),
        "exclusive_minimum" => with_aggregate(tile.with_aggregate().exclusive_scan(x, Minimum)),
        "exclusive_sum_init" => with_aggregate(tile.init(START).with_aggregate().exclusive_sum(x)),
        "exclusive_reverse_prefix" => {
            group.store(out, tile.reverse().prefix(|total| compose(total, START)).exclusive_scan(x, compose));
        }
        "histogram" => group.store(out, tile.histogram::<20, 1>(striped.map(|item| item >> 10)).map(|n| n as i16)),
        "restripe" => tile.store(out, Items::<_, N>::new(*tile.load_or::<Items<_, N, Striped>>(input, START))),
        "sort" => group.store(out, tile.sort(x)),
        "sort_floats" => group.store(out, tile.descending().sort_by_key(floats, x).1),
        "sort_bits" => group.store(out, tile.by(|item: i16| i32::from(item) >> 4).key_bits(2..9).sort(x)),
        "sort_less" => group.store(out, tile.using(|a: i16, b: i16| a & 7 < b & 7).descending().sort(x)),
        "top_few" | "top_most" => {
            let k = if call == "top_few" { n / 4 } else { n - n / 8 };
            group.valid(k).store(out, tile.top_k_by_key(floats, x, k).1);
        }
        "extrema" => {
            let tops = x.map(|item| item >> 13);
            from_last(0, tile.argmin(floats).map_or(-1, |(_, index)| index as i16));
            from_last(1, tile.argmin(tops).map_or(-1, |(_, index)| index as i16));
            from_last(2, tile.argmax(tops).map_or(-1, |(_, index)| index as i16));
        }
        "compact" => {
            let (values, count) = tile.fill(START).compact(x, x.map(|item| item % 2 != 0));
            with_aggregate((values, count as i16));
        }
        "restart" => {
            let segments = tile.restart_at(x.map(|item| item % 4 == 0)).reverse().with_aggregate();
            with_aggregate(segments.prefix(|total: i16| total.wrapping_add(START)).exclusive_sum(x));
        }
        "warp_stripe" => group.store(out, Items::<_, N>::new(*group.exchange::<_, N, WarpStriped>(x))),
        "scatter" => {
            let ranks = Items::<_, N>::new(std::array::from_fn(|i| 70 - 3 * (group.rank() * N + i) as i32));
            group.store(out, tile.guarded().fill(START).scatter(x, ranks));
        }
        "gather" => group.store(out, tile.fill(START).gather(x, x.map(|item| item >> 9))),
        "rotate" => group.store(out, tile.rotate(x, -100)),
        "broadcast" => group.store(out, group.broadcast(x, 3)),
        "shift" => group.store(out, tile.shift(x, START)),
        "difference" => group.store(out, tile.reverse().edge(START).adjacent_difference(x)),
        "flags" => {
            let signs = x.map(|item| item < 0);
            let mut flags = tile.edge(false).tail_flags(signs).map(|flag| 2 * i16::from(flag));
            flags += tile.head_flags(signs).map(i16::from);
            group.store(out, flags);
        }
        "votes" => {
            from_last(0, tile.any(x.map(|item| item > 32100)).into());
            from_last(1, tile.all(x.map(|item| item > -28000)).into());
        }
        "histogram_sort" => group.store(out, tile.by_sorting().histogram_of::<_, 20, 1>(x.map(|item| item >> 10))),
        _ => panic!("no call is named {call}"),
    }
}

#[test]
fn collectives_give_the_vectors() {
    let mut lines = VECTORS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let numbers = |words: &[&str]| -> Vec<i16> { words.iter().map(|word| word.parse().unwrap()).collect() };
    let input = numbers(&lines.next().unwrap().split(' ').collect::<Vec<_>>());
    let mut checked = 0;
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        let (group, call, valid) = (words[0], words[1], words[2].parse().unwrap());
        let (mut expected, mut found) = (numbers(&words[3..]), vec![0; 2 * input.len()]);
        expected.resize(found.len(), 0);
        let out = SliceMut::new(&mut found);
        match group {
            // SAFETY: all threads make the same calls, and no two write the same item.
            "warp" => cohort::host::launch(1, 32, || run::<1>(unsafe { Warp::current() }, call, &input, out, valid)),
            // SAFETY: likewise.
            _ => cohort::host::launch(1, 40, || run::<2>(unsafe { Block::<40>::current() }, call, &input, out, valid)),
        }
        assert_eq!(found, expected, "{group} {call} {valid}");
        checked += 1;
    }
    assert!(checked > 0);
}
