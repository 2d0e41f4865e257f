use cohort_device::{Bf16, Result, Segments, Stream};

use crate::support::*;

#[test]
fn sorts_in_either_direction() {
    for_each_size(|gpu, random, n| {
        let mut expected = random.ints(n, 1000);
        let mut keys = gpu.upload(&expected)?;
        expected.sort();
        assert_eq!(gpu.sort(&keys).run()?.to_vec()?, expected);
        expected.reverse();
        gpu.sort_in_place(&mut keys).descending().run()?;
        assert_eq!(keys.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn sorts_by_some_bits_and_gives_positions() {
    for_each_size(|gpu, random, n| {
        let keys = random.list(n.min(500), 256, |key| key as u8);
        let by_bits = order_by(0..keys.len(), |at| keys[at] >> 2 & 7);
        assert_eq!(gpu.sort(&gpu.upload(&keys)?).key_bits(2..5).run()?.to_vec()?, rows_at(&keys, 1, &by_bits));
        assert_eq!(gpu.argsort(&gpu.upload(&keys)?).run()?.to_vec()?, as_i64(&order_by(0..keys.len(), |at| keys[at])));
        Ok(())
    });
}

#[test]
fn takes_values_of_any_size_along() {
    for_each_size(|gpu, random, n| {
        let keys = random.ints(n.min(500), 9);
        let values: Vec<_> = (0..keys.len()).map(|row| [row as i16; 333]).collect();
        let order = order_by(0..keys.len(), |at| keys[at]);
        let expected = (rows_at(&keys, 1, &order), rows_at(&values, 1, &order));
        let (mut keys, mut values) = (gpu.upload(&keys)?, gpu.upload(&values)?);
        let (keys_out, values_out) = gpu.sort_by_key(&keys, &values).run()?;
        assert!((keys_out.to_vec()?, values_out.to_vec()?) == expected);
        gpu.sort_by_key_in_place(&mut keys, &mut values).run()?;
        assert!((keys.to_vec()?, values.to_vec()?) == expected);
        Ok(())
    });
}

#[test]
fn sorts_within_bounds_and_leaves_the_gaps() {
    for_each_size(|gpu, random, n| {
        let (keys, (begins, ends)) = (random.ints(n.min(500), 9), random.bounds(n.min(500)));
        let mut expected = vec![-7; keys.len()];
        let mut out = gpu.upload(&expected)?;
        for rows in ranges_between(&begins, &ends) {
            expected.splice(rows.clone(), order_by(rows, |at| keys[at]).into_iter().map(|at| at as i32));
        }
        let (keys, begins, ends) = (gpu.upload(&keys)?, gpu.upload(&begins)?, gpu.upload(&ends)?);
        gpu.argsort(&keys).segments(Segments::bounds(&begins, &ends)).index_type::<i32>().write(&mut out)?;
        assert_eq!(out.to_vec()?, expected);
        Ok(())
    });
}

#[test]
fn takes_the_top_of_all_keys() {
    for_each_size(|gpu, random, n| {
        let keys = random.ints(n, 1000);
        let mut order = order_by(0..n, |at| keys[at]);
        order.truncate(5);
        let (mut least, mut places) = (rows_at(&keys, 1, &order), as_i64(&order));
        least.resize(5, 0);
        places.resize(5, -1);
        let (keys_out, indices) = gpu.top_k(&gpu.upload(&keys)?, 5).ascending().run()?;
        assert_eq!((keys_out.to_vec()?, indices.to_vec()?), (least, places));
        Ok(())
    });
}

#[test]
fn takes_the_top_of_each_row() {
    for_each_size(|gpu, random, n| {
        let keys = random.floats(n.min(100) * 4, 9);
        let (mut best, mut places) = (Vec::new(), Vec::new());
        for row in keys.chunks(4) {
            let order = &order_by(0..4, |at| -row[at] as i32)[..2];
            best.extend(rows_at(row, 1, order));
            places.extend(order.iter().map(|&at| at as i32));
        }
        let keys = gpu.upload(&keys)?;
        let found = gpu.top_k(&keys, 2).segments(Segments::fixed_size(4)).local_indices().index_type::<i32>().run()?;
        assert_eq!((found.0.to_vec()?, found.1.to_vec()?), (best, places));
        Ok(())
    });
}

#[test]
fn fills_the_places_past_the_last_key() -> Result<()> {
    let gpu = Stream::new()?;
    let [one, two, minus_one] = [0x3F80, 0x4000, 0xBF80];
    let (best, _) = gpu.top_k(&gpu.upload(&[Bf16(one), Bf16(two)])?, 3).fill(Bf16(minus_one)).run()?;
    assert_eq!(best.to_vec()?.iter().map(|key| key.0).collect::<Vec<_>>(), [two, one, minus_one]);
    Ok(())
}

#[test]
fn sorts_merges_and_searches_by_a_comparator() {
    for_each_size(|gpu, random, n| {
        let (mut spans, needles) = (random.spans(n), random.spans(40));
        let (all, less) = (gpu.upload(&spans)?, shorter());
        let (a, b) =
            (gpu.sort(&all.slice(..n / 3)?).less(&less).run()?, gpu.sort(&all.slice(n / 3..)?).less(&less).run()?);
        let merged = gpu.merge(&a, &b).less(&less).run()?;
        spans.sort_by_key(|span| span.length());
        assert_eq!(merged.to_vec()?, spans);

        let expected: Vec<_> =
            needles.iter().map(|it| spans.partition_point(|span| span.length() <= it.length())).collect();
        assert_eq!(gpu.upper_bound(&merged, &gpu.upload(&needles)?).less(&less).run()?.to_vec()?, as_i64(&expected));
        Ok(())
    });
}

#[test]
fn merges_rows_by_their_keys() {
    for_each_size(|gpu, random, n| {
        let (mut keys, values, cut) = (random.ints(n, 50), random.list(n * 3, 999, |x| x as i16), n / 3);
        keys[..cut].sort();
        keys[cut..].sort();
        let order = order_by(0..n, |at| keys[at]);
        let expected = (rows_at(&keys, 1, &order), rows_at(&values, 3, &order));
        let (keys, values) = (gpu.upload(&keys)?, gpu.upload(&values)?);
        let (a, b) = (keys.slice(..cut)?, keys.slice(cut..)?);
        let found = gpu.merge_by_key(&a, &values.slice(..cut * 3)?, &b, &values.slice(cut * 3..)?).columns(3).run()?;
        assert_eq!((found.0.to_vec()?, found.1.to_vec()?), expected);
        Ok(())
    });
}

#[test]
fn searches_for_needles_of_another_type() {
    for_each_size(|gpu, random, n| {
        let (mut sorted, needles) = (random.list(n.min(100), 50, |x| x as u64), random.list(40, 60, |x| x as i64 - 5));
        sorted.sort();
        let expected: Vec<_> =
            needles.iter().map(|&it| sorted.partition_point(|&key| (key as i64) < it) as i8).collect();
        let found = gpu.lower_bound(&gpu.upload(&sorted)?, &gpu.upload(&needles)?).index_type::<i8>().run()?;
        assert_eq!(found.to_vec()?, expected);
        Ok(())
    });
}
