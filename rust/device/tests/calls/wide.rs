//! The calls and options that need plans of their own.

use std::process::Command;

use cohort_device::op::*;
use cohort_device::{Bins, Complex, Device, ErrorKind, F16, Operation, Predicate, Segments, Stream};

use crate::ragged::softmax;
use crate::scan::sums_within;
use crate::support::*;

macro_rules! wide_tests {
    ($(fn $name:ident($gpu:ident, $random:ident, $n:ident) $body:block)*) => {$(
        #[test]
        #[ignore = "it compiles plans of its own: run `rust/device/check.sh wide`"]
        fn $name() {
            for_each_size(|$gpu, $random, $n| {
                $body
                Ok(())
            });
        }
    )*};
}

wide_tests! {
    fn folds_with_each_operator(gpu, random, n) {
        let items = random.list(n, 1 << 30, |x| x as u32 | 1);
        let (values, all) = (gpu.upload(&items)?, || items.iter().copied());
        assert_eq!(gpu.reduce(&values, Multiplies).run()?.item()?, all().fold(1, u32::wrapping_mul));
        assert_eq!(gpu.reduce(&values, Minimum).run()?.item()?, all().fold(u32::MAX, u32::min));
        assert_eq!(gpu.reduce(&values, Maximum).init(5).run()?.item()?, all().fold(5, u32::max));
        assert_eq!(gpu.reduce(&values, BitAnd).run()?.item()?, all().fold(!0, |a, b| a & b));
        assert_eq!(gpu.reduce(&values, BitOr).run()?.item()?, all().fold(0, |a, b| a | b));
        assert_eq!(gpu.reduce(&values, BitXor).run()?.item()?, all().fold(0, |a, b| a ^ b));
        assert_eq!(gpu.reduce(&values, Plus).output_type::<usize>().run()?.item()?, all().map(|x| x as usize).sum());
    }

    fn gives_the_other_statistics(gpu, random, n) {
        let items = random.list(n, 9, |x| x as i8);
        let (values, all) = (gpu.upload(&items)?, || items.iter().map(|&x| f64::from(x)));
        let middle = mean(all());
        let deviation = mean(all().map(|x| (x - middle).powi(2))).sqrt();
        assert_close(gpu.reduce(&values, StandardDeviation::default()).run()?.to_vec()?, [deviation]);
        assert_close(gpu.reduce(&values, LogSumExp).run()?.to_vec()?, [all().map(f64::exp).sum::<f64>().ln()]);
    }

    fn sums_halves_and_complex_numbers(gpu, random, n) {
        let flags = random.flags(n);
        let count = flags.iter().filter(|&&flag| flag).count() as f32;
        let halves: Vec<_> = flags.iter().map(|&flag| F16(if flag { 0x3C00 } else { 0 })).collect();
        assert_eq!(gpu.reduce(&gpu.upload(&halves)?, Plus).output_type::<f32>().run()?.item()?, count);
        let numbers: Vec<_> = flags.iter().map(|&flag| Complex { re: f32::from(flag), im: 1.0 }).collect();
        assert_eq!(gpu.reduce(&gpu.upload(&numbers)?, Plus).run()?.item()?, Complex { re: count, im: n as f32 });
    }

    fn reduces_bounds_that_overlap(gpu, random, n) {
        let (values, begins) = (random.ints(n, 100), random.ints(20, n + 1));
        let ends = vec![n as i32; 20];
        let first_least = |rows: std::ops::Range<usize>| rows.min_by_key(|&at| values[at]).map_or(-1, |at| at as i64);
        let expected: Vec<_> = ranges_between(&begins, &ends).into_iter().map(first_least).collect();
        let (values, begins, ends) = (gpu.upload(&values)?, gpu.upload(&begins)?, gpu.upload(&ends)?);
        assert_eq!(gpu.argmin(&values).segments(Segments::bounds(&begins, &ends)).run()?.to_vec()?, expected);
    }

    fn reduces_and_scatters_along_a_middle_axis(gpu, random, n) {
        let (items, ids) = (random.ints(n * 4 * 3, 100), [1, 0, 1, 1]);
        let sum_of = |batch: usize, column: usize, rows: &[usize]| -> i32 {
            rows.iter().map(|row| items[(batch * 4 + row) * 3 + column]).sum()
        };
        let values = gpu.upload(&items)?;
        let sums: Vec<_> = (0..n * 3).map(|at| sum_of(at / 3, at % 3, &[0, 1, 2, 3])).collect();
        assert_eq!(gpu.reduce(&values, Plus).batch_rows(4).columns(3).run()?.to_vec()?, sums);
        let members: [&[usize]; 2] = [&[1], &[0, 2, 3]];
        let sums: Vec<_> = (0..n * 6).map(|at| sum_of(at / 6, at % 3, members[at / 3 % 2])).collect();
        let found = gpu.scatter_reduce(&values, &gpu.upload(&ids)?, 2, Plus).batch_rows(4).columns(3).run()?;
        assert_eq!(found.to_vec()?, sums);
    }

    fn counts_in_the_other_kinds_of_bins(gpu, random, n) {
        let samples = random.ints(n, 10);
        let counts: Vec<_> = (0..10).map(|bin| samples.iter().filter(|&&sample| sample == bin).count()).collect();
        let samples = gpu.upload(&samples)?;
        for bins in [Bins::indices(10), Bins::even(10, 0, 10), Bins::linspace::<f32, f64>(10, 0.0, 10.0)] {
            assert_eq!(gpu.histogram(&samples, bins).index_type::<usize>().run()?.to_vec()?, counts);
        }
    }

    fn scans_runs_of_the_users_and_compares_neighbours(gpu, random, n) {
        let (keys, items, (_, same_begin)) = (random.spans(n), random.ints(n, 100), then_and_same_begin());
        let values = gpu.upload(&items)?;
        let heads = gpu.upload(&keys)?;
        let found = gpu.inclusive_scan(&values, Plus).segments(Segments::runs_by(&heads, &same_begin)).run()?;
        assert_eq!(found.to_vec()?, sums_within(&items, &runs_of(&keys, |a, b| a.begin == b.begin), false));
        let expected: Vec<_> = (0..n).map(|at| items[at].max(*items.get(at + 1).unwrap_or(&0))).collect();
        assert_eq!(gpu.adjacent_difference_by(&values, Maximum).reverse().run()?.to_vec()?, expected);
    }

    fn sorts_and_recurs_within_offsets(gpu, random, n) {
        let (keys, values, offsets) = (random.ints(n, 9), random.ints(n * 2, 100), random.offsets(n));
        let segments = ranges(&offsets);
        let order: Vec<_> = segments.iter().flat_map(|rows| order_by(rows.clone(), |at| keys[at])).collect();
        let (sorted, moved) = (rows_at(&keys, 1, &order), rows_at(&values, 2, &order));
        let sums = sums_within(&keys, &segments, false);
        let (keys, values, offsets) = (gpu.upload(&keys)?, gpu.upload(&values)?, gpu.upload(&offsets)?);
        assert_eq!(gpu.sort(&keys).segments(&offsets).run()?.to_vec()?, sorted);
        assert_eq!(gpu.sort_by_key(&keys, &values).segments(&offsets).columns(2).run()?.1.to_vec()?, moved);
        assert_eq!(gpu.linear_recurrence(&gpu.upload(&[1])?, &keys).segments(&offsets).run()?.to_vec()?, sums);
    }

    fn merges_two_types(gpu, random, n) {
        let (mut a, mut b) = (random.list(n, 99, |x| x as i8 - 50), random.list(n / 2, 99, |x| x as u32));
        a.sort();
        b.sort();
        let mut expected: Vec<_> = a.iter().map(|&x| i64::from(x)).chain(b.iter().map(|&x| i64::from(x))).collect();
        expected.sort();
        assert_eq!(gpu.merge_mixed::<i64, _, _>(&gpu.upload(&a)?, &gpu.upload(&b)?).run()?.to_vec()?, expected);
    }

    fn selects_positions_and_by_a_predicate(gpu, random, n) {
        let items = random.ints(n, 3);
        let (order, kept) = (order_by(0..n, |at| items[at] == 0), items.iter().filter(|&&x| x != 0).count());
        let values = gpu.upload(&items)?;
        assert_eq!(gpu.select_positions(&values).run()?.to_vec()?, as_i64(&order[..kept]));
        let (positions, count) = gpu.partition_positions(&values).index_type::<usize>().run()?;
        // SAFETY: it only compares.
        let is_set = unsafe { Predicate::from_source("is_set", "__device__ bool is_set(int x) { return x != 0; }") };
        assert_eq!(gpu.select_if(&values, &is_set).run()?.to_vec()?, rows_at(&items, 1, &order[..kept]));
        assert_eq!((positions.to_vec()?, count), (order, kept));
    }

    fn hands_groups_to_their_rows(gpu, random, n) {
        let (ids, values) = (random.list(n, 5, |id| id as i64), random.floats(n, 5));
        let groups = gpu.group_by(&gpu.upload(&ids)?, 5).run()?;
        assert_eq!(gpu.segment_ids(&groups, n).run()?.to_vec()?, ids);
        let members = |id| Vec::from_iter(ids.iter().map(|&own| own == id));
        let by_id: Vec<_> = (0..5).map(|id| softmax(&values, &members(id))).collect();
        let expected = (0..n).map(|row| by_id[ids[row] as usize][row]);
        assert_close(gpu.segmented_softmax(&gpu.upload(&values)?, &groups).run()?.to_vec()?, expected);
    }

    fn follows_a_policy(gpu, random, n) {
        let items = random.ints(n, 100);
        let sum = gpu.reduce(&gpu.upload(&items)?, Plus).policy("block_threads", 64).run()?;
        assert_eq!(sum.item()?, items.iter().sum());
    }
}

#[test]
#[ignore = "it compiles a plan of its own: run `rust/device/check.sh wide`"]
fn gives_the_compilers_log() -> cohort_device::Result<()> {
    let (gpu, simulator) = (Stream::new()?, Stream::on(Device::Simulator)?);
    // SAFETY: neither compiles.
    let [broken, linked] =
        unsafe { [Operation::from_source("f", "no_such_type f();"), Operation::from_lto_ir("f", &[0])] };
    assert_fails(gpu.inclusive_scan(&gpu.zeros::<i32>(1)?, &broken).run(), ErrorKind::CompileFailed, "no_such_type");
    assert_fails(simulator.inclusive_scan(&simulator.zeros(1)?, &linked).run(), ErrorKind::Unavailable, "needs a GPU");
    Ok(())
}

#[test]
#[ignore = "it compiles a plan of its own: run `rust/device/check.sh wide`"]
fn gives_an_operator_in_lto_ir_its_own_type() -> cohort_device::Result<()> {
    let gpu = Stream::new()?;
    if gpu.device() == Device::Simulator {
        println!("Skipped: LTO-IR, since there is no GPU");
        return Ok(());
    }
    let folder = std::env::temp_dir().join(format!("cohort-lto-{}", std::process::id()));
    let source = r#"extern "C" __device__ void larger(const void* left, const void* right, void* result) {
        *(int*)result = max(*(const int*)left, *(const int*)right);
    }"#;
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("larger.cu"), source).unwrap();
    let arguments = ["-arch=sm_75", "-dlto", "-rdc=true", "--ltoir", "larger.cu", "-o", "larger.ltoir"];
    assert!(Command::new("nvcc").args(arguments).current_dir(&folder).status().unwrap().success());
    // SAFETY: it takes two ints, and only compares them.
    let larger = unsafe { Operation::from_lto_ir("larger", &std::fs::read(folder.join("larger.ltoir")).unwrap()) };
    std::fs::remove_dir_all(folder).unwrap();
    let found = gpu.inclusive_scan(&gpu.upload(&[-3, -5, 7, 2])?, &larger).output_type::<f64>().run()?;
    assert_eq!(found.to_vec()?, [-3.0, -3.0, 7.0, 7.0]);
    Ok(())
}
