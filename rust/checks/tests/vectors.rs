//! The vectors that the C++ collectives are also held to. The file says what each call is.

use cohort::op::Minimum;
use cohort::{Block, Collectives, Group, Items, SliceMut, Striped, Warp};

const VECTORS: &str = include_str!("../../../tests/vectors/collectives.txt");
const START: i16 = 0x0305;

fn compose(first: i16, then: i16) -> i16 {
    let ([a, b], [c, d]) = (first.to_be_bytes(), then.to_be_bytes());
    i16::from_be_bytes([a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)])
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
