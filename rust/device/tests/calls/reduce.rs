use cohort_device::op::{Mean, Plus, Variance};
use cohort_device::{Bins, Offsets, Segments};

use crate::support::*;

#[test]
fn sums_all_values() {
    for_each_size(|gpu, random, n| {
        let values = random.ints(n, 100);
        assert_eq!(gpu.reduce(&gpu.upload(&values)?, Plus).run()?.item()?, values.iter().sum());
        Ok(())
    });
}

#[test]
fn sums_segments_by_plain_or_checked_offsets() {
    for_each_size(|gpu, random, n| {
        let (values, offsets) = (random.ints(n, 100), random.offsets(n));
        let expected: Vec<i32> = ranges(&offsets).into_iter().map(|rows| values[rows].iter().sum()).collect();
        let (values, offsets) = (gpu.upload(&values)?, gpu.upload(&offsets)?);
        assert_eq!(gpu.reduce(&values, Plus).segments(&offsets).run()?.to_vec()?, expected);
        // SAFETY: the offsets have just passed the check.
        assert_eq!(unsafe { gpu.reduce(&values, Plus).segments(&offsets).unchecked() }.run()?.to_vec()?, expected);

        // [write]
        let offsets = Offsets::new(offsets)?;
        let mut sums = gpu.zeros(offsets.as_array().len() - 1)?;
        gpu.reduce(&values, Plus).segments(&offsets).write(&mut sums)?;
        // [write]
        assert_eq!(sums.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn takes_the_mean_of_each_column_of_fixed_segments() {
    for_each_size(|gpu, random, n| {
        let values = random.ints(n * 3 * 2, 100);
        let means = gpu.reduce(&gpu.upload(&values)?, Mean).segments(Segments::fixed_size(3)).columns(2).run()?;
        let mean_at = |at: usize| mean((0..3).map(|row| f64::from(values[(at / 2 * 3 + row) * 2 + at % 2])));
        assert_close(means.to_vec()?, (0..n * 2).map(mean_at));
        Ok(())
    });
}

#[test]
fn gives_the_variance_of_picked_rows() {
    for_each_size(|gpu, random, n| {
        let (values, indices, offsets) = (random.floats(50, 100), random.ints(n, 50), random.offsets(n));
        let expected = ranges(&offsets).into_iter().map(|rows| {
            let items = indices[rows.clone()].iter().map(|&index| f64::from(values[index as usize]));
            let middle = mean(items.clone());
            let squares: f64 = items.map(|x| (x - middle).powi(2)).sum();
            if rows.is_empty() { -1.0 } else { squares / (rows.len() - 1) as f64 }
        });
        let (values, indices, offsets) = (gpu.upload(&values)?, gpu.upload(&indices)?, gpu.upload(&offsets)?);
        let call = gpu.reduce(&values, Variance { ddof: 1.0 }).segments(&offsets).indices(&indices).if_empty(-1.0);
        assert_close(call.run()?.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn picks_weighs_and_masks_the_rows_of_groups() {
    for_each_size(|gpu, random, n| {
        let (values, weights) = (random.floats(50 * 6, 17), random.floats(n * 2, 5));
        let (indices, flags, offsets) = (random.ints(n, 50), random.flags(n), random.offsets(n));
        let order: Vec<_> = (0..n).rev().collect();
        let mut expected = Vec::new();
        for (places, column) in ranges(&offsets).iter().flat_map(|places| (0..6).map(move |column| (places, column))) {
            let rows = order[places.clone()].iter().filter(|&&row| flags[row]);
            let terms = rows.map(|&row| weights[row * 2 + column / 3] * values[indices[row] as usize * 6 + column]);
            expected.push(terms.reduce(|a, b| a + b).unwrap_or(-1.0));
        }
        let found = gpu
            .reduce(&gpu.upload(&values)?, Plus)
            .segments(Segments::grouped(&gpu.upload(&as_i64(&order))?, &gpu.upload(&offsets)?))
            .columns(6)
            .indices(&gpu.upload(&indices)?)
            .weights(&gpu.upload(&weights)?)
            .only_where(&gpu.upload(&flags)?)
            .if_empty(-1.0)
            .run()?;
        assert_eq!(found.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn scatters_in_order_and_drops_other_ids() {
    for_each_size(|gpu, random, n| {
        let (steps, ids) = (random.steps(n), random.list(n, 9, |id| id as i16 - 1));
        let start = Affine { scale: 3, shift: 4 };
        let fold_of = |id| steps.iter().zip(&ids).filter(|(_, own)| **own == id).fold(start, |f, (g, _)| f.then(*g));
        let found = gpu.scatter_reduce(&gpu.upload(&steps)?, &gpu.upload(&ids)?, 7, &then()).init(start).run()?;
        assert_eq!(found.to_vec()?, (0..7).map(fold_of).collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn finds_the_first_extreme() {
    for_each_size(|gpu, random, n| {
        let values = random.ints(n, 100);
        let first = |sign: i32| (0..n).min_by_key(|&at| sign * values[at]).map_or(-1, |at| at as i64);
        assert_eq!(gpu.argmin(&gpu.upload(&values)?).run()?.item()?, first(1));
        assert_eq!(gpu.argmax(&gpu.upload(&values)?).run()?.item()?, first(-1));
        Ok(())
    });
}

#[test]
fn counts_and_weighs_samples() {
    for_each_size(|gpu, random, n| {
        let (samples, weights) = (random.list(n, 12, |x| x as f64 - 1.0), random.floats(n, 5));
        let (mut counts, mut sums) = (vec![0; 4], vec![0.0; 4]);
        for (sample, weight) in samples.iter().zip(&weights).filter(|(sample, _)| (0.0..=8.0).contains(*sample)) {
            let bin = (*sample as usize / 2).min(3);
            counts[bin] += 1;
            sums[bin] += weight;
        }
        let (samples, weights) = (gpu.upload(&samples)?, gpu.upload(&weights)?);
        let edges = gpu.upload(&[0.0, 2.0, 4.0, 6.0, 8.0])?;
        assert_eq!(gpu.histogram(&samples, Bins::even(4, 0.0, 8.0)).run()?.to_vec()?, counts);
        assert_eq!(gpu.histogram(&samples, Bins::edges(&edges)).run()?.to_vec()?, counts);
        assert_eq!(gpu.weighted_histogram(&samples, &weights, Bins::even(4, 0.0, 8.0)).run()?.to_vec()?, sums);
        Ok(())
    });
}
