use cohort_device::op::{Mean, Plus};
use cohort_device::{Complex, Result, Stream};

use crate::support::*;

#[test]
fn selects_and_partitions_rows_by_flags() {
    for_each_size(|gpu, random, n| {
        let (values, flags) = (random.ints(n * 3, 1000), random.flags(n));
        let expected = rows_at(&values, 3, &order_by(0..n, |row| !flags[row]));
        let kept = flags.iter().filter(|&&flag| flag).count();
        let (values, flags) = (gpu.upload(&values)?, gpu.upload(&flags)?);
        assert_eq!(gpu.select(&values, &flags).columns(3).run()?.to_vec()?, expected[..kept * 3]);
        let (both, count) = gpu.partition(&values, &flags).columns(3).run()?;
        assert_eq!((both.to_vec()?, count), (expected, kept));
        Ok(())
    });
}

#[test]
fn stops_at_the_end_of_a_short_output() -> Result<()> {
    let gpu = Stream::new()?;
    let (values, keep) = (gpu.upload(&[1, 2, 3, 4, 5])?, gpu.upload(&[true, false, true, true, true])?);
    let (mut out, mut count) = (gpu.upload(&[-1; 4])?, gpu.zeros(1)?);
    gpu.select(&values, &keep).write((out.slice_mut(1..3)?, &mut count))?;
    assert_eq!((out.to_vec()?, count.item()?), (vec![-1, 1, 3, -1], 4));
    Ok(())
}

#[test]
fn partitions_by_a_predicate() {
    for_each_size(|gpu, random, n| {
        let spans = random.spans(n);
        let (kept, others): (Vec<Span>, Vec<Span>) = spans.iter().partition(|span| span.length() > 0);
        let (both, count) = gpu.partition_if(&gpu.upload(&spans)?, &has_items()).run()?;
        assert_eq!((count, both.to_vec()?), (kept.len(), [kept, others].concat()));
        Ok(())
    });
}

#[test]
fn measures_and_folds_runs() {
    for_each_size(|gpu, random, n| {
        let (keys, values) = (random.ints(n, 2), random.floats(n, 9));
        let runs = runs_of(&keys, i32::eq);
        let firsts: Vec<_> = runs.iter().map(|run| keys[run.start]).collect();
        let items = |run: &std::ops::Range<usize>| values[run.clone()].iter().map(|&x| f64::from(x));
        let (keys, values) = (gpu.upload(&keys)?, gpu.upload(&values)?);

        let (keys_out, lengths) = gpu.run_length_encode(&keys).index_type::<i32>().run()?;
        assert_eq!(keys_out.to_vec()?, firsts);
        assert_close(lengths.to_vec()?, runs.iter().map(|run| run.len() as f64));
        let (keys_out, means) = gpu.reduce_by_key(&keys, &values, Mean).run()?;
        assert_eq!(keys_out.to_vec()?, firsts);
        assert_close(means.to_vec()?, runs.iter().map(|run| mean(items(run))));

        let (mut keys_out, mut sums, mut count) = (gpu.copy(&keys)?, gpu.copy(&values)?, gpu.zeros(1)?);
        gpu.reduce_by_key(&keys, &values, Plus).pads().write((&mut keys_out, &mut sums, &mut count))?;
        assert_eq!(count.item()?, runs.len() as i64);
        assert_close(sums.to_vec()?, (0..n).map(|run| runs.get(run).map_or(0.0, |run| items(run).sum())));
        Ok(())
    });
}

#[test]
fn folds_runs_by_functions_of_the_users() {
    for_each_size(|gpu, random, n| {
        let (keys, steps, (then, same_begin)) = (random.spans(n), random.steps(n), then_and_same_begin());
        let runs = runs_of(&keys, |a, b| a.begin == b.begin);
        let expected =
            runs.into_iter().map(|run| (keys[run.start], steps[run].iter().copied().reduce(Affine::then).unwrap()));
        let found = gpu.reduce_by_key(&gpu.upload(&keys)?, &gpu.upload(&steps)?, &then).equal(&same_begin).run()?;
        assert_eq!((found.0.to_vec()?, found.1.to_vec()?), expected.unzip());
        Ok(())
    });
}

#[test]
fn sums_exactly_when_asked() -> Result<()> {
    let gpu = Stream::new()?;
    let (keys, values) = (gpu.upload(&[7, 7, 7])?, gpu.upload(&[33_554_432_f32, 1.0, -33_554_432.0])?);
    assert_eq!(gpu.reduce_by_key(&keys, &values, Plus).reproducible().run()?.1.item()?, 1.0);
    assert_eq!(gpu.reduce_by_key(&keys, &values, Plus).accumulator_type::<f64>().run()?.1.item()?, 1.0);
    Ok(())
}

#[test]
fn keeps_the_first_of_each_run() {
    for_each_size(|gpu, random, n| {
        let mut keys = random.list(n, 3, |at| [1.0, 2.0, f32::NAN][at]);
        let found = gpu.unique(&gpu.upload(&keys)?).equal_nan().run()?;
        keys.dedup_by_key(|key| key.to_bits());
        assert_close(found.to_vec()?, keys.into_iter().map(f64::from));
        Ok(())
    });
}

#[test]
fn pads_with_a_key() -> Result<()> {
    let gpu = Stream::new()?;
    let [a, b, none] = [1.0, 2.0, -1.0].map(|im| Complex { re: 0.5_f64, im });
    let (mut out, mut count) = (gpu.zeros(3)?, gpu.zeros(1)?);
    gpu.unique(&gpu.upload(&[a, a, b])?).pads_with(none).write((&mut out, &mut count))?;
    assert_eq!((out.to_vec()?, count.item()?), (vec![a, b, none], 2));
    Ok(())
}

#[test]
fn groups_rows_and_folds_the_groups() {
    for_each_size(|gpu, random, n| {
        let (ids, values) = (random.list(n, 9, |id| id as i64 - 1), random.ints(n, 100));
        let members: Vec<Vec<usize>> = (0..7).map(|id| (0..n).filter(|&row| ids[row] == id).collect()).collect();
        let groups = gpu.group_by(&gpu.upload(&ids)?, 7).index_type::<i32>().run()?;
        let order: Vec<_> = groups.order().to_vec()?.into_iter().map(|row| row as usize).collect();
        let found = ranges(&groups.offsets().to_vec()?).into_iter().map(|places| order[places].to_vec());
        assert_eq!(found.collect::<Vec<_>>(), members);

        let means = gpu.reduce(&gpu.upload(&values)?, Mean).segments(&groups).run()?;
        assert_close(means.to_vec()?, members.iter().map(|rows| mean(rows.iter().map(|&row| f64::from(values[row])))));
        Ok(())
    });
}
