use cohort_device::op::Plus;
use cohort_device::{Element, Operation, Result, Segments, Stream};

use crate::support::*;

/// Sums within each segment, from its first row or its last, and leaves the gaps at 0.
pub fn sums_within(values: &[i32], segments: &[std::ops::Range<usize>], exclusive_reverse: bool) -> Vec<i32> {
    let mut out = vec![0; values.len()];
    for rows in segments {
        let (mut sum, total) = (0, values[rows.clone()].iter().sum::<i32>());
        for row in rows.clone() {
            sum += values[row];
            out[row] = if exclusive_reverse { total - sum } else { sum };
        }
    }
    out
}

#[test]
fn takes_a_type_and_an_operator_of_the_users() -> Result<()> {
    let gpu = Stream::new()?;
    // [operator]
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Extent(f32, f32);
    // SAFETY: it holds only numbers.
    unsafe impl Element for Extent {}

    let source = "struct extent { float low, high; };
        __device__ extent hull(extent a, extent b) { return {fminf(a.low, b.low), fmaxf(a.high, b.high)}; }";
    // SAFETY: the function only computes.
    let hull = unsafe { Operation::from_source("hull", source) };
    let so_far = gpu.inclusive_scan(&gpu.upload(&[Extent(2.0, 3.0), Extent(0.0, 1.0)])?, &hull).run()?;
    assert_eq!(so_far.to_vec()?, [Extent(2.0, 3.0), Extent(0.0, 3.0)]);
    // [operator]
    Ok(())
}

#[test]
fn keeps_the_order_of_operands_also_in_place() {
    for_each_size(|gpu, random, n| {
        let steps = random.steps(n);
        let compose = |so_far: &mut Affine, step: &Affine| {
            *so_far = so_far.then(*step);
            Some(*so_far)
        };
        let expected: Vec<_> = steps.iter().scan(Affine::IDENTITY, compose).collect();
        let mut steps = gpu.upload(&steps)?;
        assert_eq!(gpu.inclusive_scan(&steps, &then()).run()?.to_vec()?, expected);
        gpu.inclusive_scan_in_place(&mut steps, &then()).run()?;
        assert_eq!(steps.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn counts_flags_in_a_wider_type() {
    for_each_size(|gpu, random, n| {
        let flags = random.flags(n);
        let found = gpu.inclusive_scan(&gpu.upload(&flags)?, Plus).init(true).output_type::<i32>().run()?;
        let ones: Vec<_> = flags.into_iter().map(i32::from).collect();
        let expected = sums_within(&ones, &ranges(&[0, n as i32]), false);
        assert_eq!(found.to_vec()?, expected.into_iter().map(|sum| sum + 1).collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn starts_again_at_offsets_and_at_runs() {
    for_each_size(|gpu, random, n| {
        let (values, offsets, keys) = (random.ints(n, 100), random.offsets(n), random.ints(n, 2));
        let mut items = gpu.upload(&values)?;
        let by_runs = gpu.inclusive_scan(&items, Plus).segments(Segments::runs(&gpu.upload(&keys)?)).run()?;
        assert_eq!(by_runs.to_vec()?, sums_within(&values, &runs_of(&keys, i32::eq), false));

        let (expected, offsets) = (sums_within(&values, &ranges(&offsets), true), gpu.upload(&offsets)?);
        assert_eq!(gpu.exclusive_scan(&items, Plus).segments(&offsets).reverse().run()?.to_vec()?, expected);
        gpu.exclusive_scan_in_place(&mut items, Plus).segments(&offsets).reverse().run()?;
        assert_eq!(items.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn takes_batches_and_clears_their_gaps() {
    for_each_size(|gpu, random, n| {
        let (values, offsets) = (random.ints(3 * (n + 2), 100), random.offsets(n));
        let expected: Vec<_> =
            values.chunks(n + 2).flat_map(|batch| sums_within(batch, &ranges(&offsets), false)).collect();
        let (values, offsets) = (gpu.upload(&values)?, gpu.upload(&offsets)?);
        let mut out = gpu.copy(&values)?;
        gpu.inclusive_scan(&values, Plus).segments(&offsets).batch_rows(n + 2).clears_gaps().write(&mut out)?;
        assert_eq!(out.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn solves_a_recurrence_from_the_end() {
    for_each_size(|gpu, random, n| {
        let (a, b) = (random.floats(n, 2), random.floats(n, 9));
        let (mut expected, mut state) = (b.clone(), 5.0);
        for row in (0..n).rev() {
            state = a[row] * state + b[row];
            expected[row] = state;
        }
        let (a, mut b) = (gpu.upload(&a)?, gpu.upload(&b)?);
        assert_eq!(gpu.linear_recurrence(&a, &b).init(5.0).reverse().run()?.to_vec()?, expected);
        gpu.linear_recurrence_in_place(&a, &mut b).init(5.0).reverse().run()?;
        assert_eq!(b.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn subtracts_the_row_before() {
    for_each_size(|gpu, random, n| {
        let values = random.ints(n * 2, 100);
        let expected: Vec<_> = (0..n * 2).map(|at| values[at] - if at < 2 { 0 } else { values[at - 2] }).collect();
        assert_eq!(gpu.adjacent_difference(&gpu.upload(&values)?).columns(2).run()?.to_vec()?, expected);
        Ok(())
    });
}
