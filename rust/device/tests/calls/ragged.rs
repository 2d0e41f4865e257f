use cohort_device::Segments;

use crate::support::*;

pub fn softmax(values: &[f32], flags: &[bool]) -> Vec<f64> {
    let terms = values.iter().zip(flags).map(|(&x, &flag)| if flag { f64::from(x).exp() } else { 0.0 });
    let total: f64 = terms.clone().sum();
    terms.map(|term| if term == 0.0 { 0.0 } else { term / total }).collect()
}

#[test]
fn expands_rows_and_cuts_or_clears_the_rest() {
    for_each_size(|gpu, random, n| {
        let offsets = random.offsets(n);
        let values = random.ints((offsets.len() - 1) * 2, 100);
        let sources: Vec<_> =
            ranges(&offsets).into_iter().zip(0..).flat_map(|(rows, s)| rows.map(move |_| s)).collect();
        for rows in [n / 2, n + 3] {
            let mut expected = rows_at(&values, 2, &sources);
            expected.resize(rows * 2, 0);
            let (values, offsets, mut out) =
                (gpu.upload(&values)?, gpu.upload(&offsets)?, gpu.upload(&vec![-1; rows * 2])?);
            gpu.expand(&values, &offsets, rows).columns(2).cuts().clears_gaps().write(&mut out)?;
            assert_eq!(out.to_vec()?, expected);
        }
        Ok(())
    });
}

#[test]
fn numbers_the_rows_within_bounds() {
    for_each_size(|gpu, random, n| {
        let (begins, ends) = random.bounds(n);
        let mut expected = vec![0; n];
        ranges_between(&begins, &ends).into_iter().zip(0..).for_each(|(rows, segment)| expected[rows].fill(segment));
        let found = gpu.segment_ids(Segments::bounds(&gpu.upload(&begins)?, &gpu.upload(&ends)?), n).run()?;
        assert_eq!(found.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn takes_the_softmax_of_present_rows() {
    for_each_size(|gpu, random, n| {
        let (values, flags, offsets) = (random.floats(n, 5), random.flags(n), random.offsets(n));
        let expected: Vec<_> =
            ranges(&offsets).into_iter().flat_map(|rows| softmax(&values[rows.clone()], &flags[rows])).collect();
        let (mut values, flags, offsets) = (gpu.upload(&values)?, gpu.upload(&flags)?, gpu.upload(&offsets)?);
        assert_close(gpu.segmented_softmax(&values, &offsets).only_where(&flags).run()?.to_vec()?, expected.clone());
        gpu.segmented_softmax_in_place(&mut values, &offsets).only_where(&flags).run()?;
        assert_close(values.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn scores_picked_rows_head_by_head() {
    for_each_size(|gpu, random, n| {
        let (offsets, indices, b) = (random.offsets(n), random.ints(n, 50), random.ints(50 * 4, 9));
        let a = random.floats((offsets.len() - 1) * 4, 9);
        let mut expected = Vec::new();
        for (rows, own) in ranges(&offsets).into_iter().zip(a.chunks(4)) {
            for &index in &indices[rows] {
                let term = |column: usize| own[column] * b[index as usize * 4 + column] as f32;
                expected.extend([term(0) + term(1), term(2) + term(3)]);
            }
        }
        let (a, b, offsets, indices) = (gpu.upload(&a)?, gpu.upload(&b)?, gpu.upload(&offsets)?, gpu.upload(&indices)?);
        assert_eq!(
            gpu.segmented_dot(&a, &b, &offsets).columns(4).heads(2).indices(&indices).run()?.to_vec()?,
            expected
        );
        Ok(())
    });
}
