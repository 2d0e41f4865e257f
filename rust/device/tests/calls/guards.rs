//! Bad input is an error that names its cause, and leaves the outputs alone.

use cohort_device::op::{Mean, Plus, Variance};
use cohort_device::{Bins, ErrorKind, Offsets, Operation, Result, Segments, Stream};

use crate::support::*;

#[test]
fn bad_offsets_indices_and_edges_are_found() -> Result<()> {
    let gpu = Stream::new()?;
    let (values, mut out) = (gpu.upload(&[1, 2, 3])?, gpu.upload(&[-1, -1])?);
    for (offsets, cause) in
        [([-1, 1, 3], "[0] is negative"), ([0, 2, 1], "[2] is descending"), ([0, 1, 4], "[2] is too large")]
    {
        assert_refused(gpu.reduce(&values, Plus).segments(&gpu.upload(&offsets)?).write(&mut out), cause);
    }
    assert_refused(Offsets::new(gpu.upload(&[0, -1])?), "offsets[1] is negative");
    assert_refused(Offsets::new(gpu.upload(&[0, 2, 1])?), "offsets[2] is less than the offset before it");
    let too_long = Offsets::new(gpu.upload(&[0, 1, 4])?)?;
    assert_refused(gpu.reduce(&values, Plus).segments(&too_long).write(&mut out), "offsets[2] is too large");
    assert_eq!(out.to_vec()?, [-1, -1]);

    let (floats, indices) = (gpu.upload(&[1.0_f32])?, gpu.upload(&[0, 0, 0, 1])?);
    let call = gpu.reduce(&floats, Variance::default()).segments(&too_long).indices(&indices).if_empty(0.0);
    assert_refused(call.run(), "indices[3]");
    let edges = gpu.upload(&[0.0, 2.0, 1.0])?;
    assert_refused(gpu.histogram(&edges, Bins::edges(&edges)).run(), "edges[2]");
    Ok(())
}

#[test]
fn no_row_gets_two_results() -> Result<()> {
    let gpu = Stream::new()?;
    let (mut keys, begins, ends) = (gpu.zeros::<i32>(9)?, gpu.upload(&[6, 3, 0, 4])?, gpu.upload(&[9, 3, 5, 6])?);
    let (overlapping, cause) = (|| Segments::bounds(&begins, &ends), "segments 2 and 3 both hold row 4");
    assert_refused(gpu.segment_ids(overlapping(), 9).run(), cause);
    assert_refused(gpu.inclusive_scan(&keys, Plus).segments(overlapping()).run(), cause);
    assert_refused(gpu.sort_in_place(&mut keys).segments(overlapping()).run(), cause);
    let (order, offsets) = (gpu.upload(&[2_u8, 0, 2])?, gpu.upload(&[0, 1, 3])?);
    assert_refused(gpu.segment_ids(Segments::grouped(&order, &offsets), 3).run(), "order holds row 2 twice");
    Ok(())
}

#[test]
fn lengths_must_agree() -> Result<()> {
    let gpu = Stream::new()?;
    let (values, mut short) = (gpu.zeros::<i32>(6)?, gpu.zeros::<i32>(5)?);
    assert_refused(gpu.sort(&values).write(&mut short), "out has 5 items");
    assert_refused(gpu.select(&values, &gpu.zeros::<bool>(5)?).run(), "keep has 5");
    let histogram = gpu.histogram(&values, Bins::indices(9)).index_type::<i32>();
    assert_refused(histogram.write(&mut short), "histogram: out has 5 items, but the call gives 9");
    let means = |size, columns| gpu.reduce(&values, Mean).segments(Segments::fixed_size(size)).columns(columns).run();
    assert_refused(means(2, 2), "does not divide");
    assert_refused(means(0, 2), "size");
    assert_refused(means(1, usize::MAX), "columns is");
    assert_refused(means(1, 0), "columns is 0");
    assert_fails(gpu.top_k(&values, usize::MAX).run(), ErrorKind::OutOfMemory, "cannot allocate");
    let groups = gpu.group_by(&gpu.zeros::<i64>(5)?, 1).index_type::<i32>().run()?;
    assert_refused(gpu.reduce(&values, Mean).segments(&groups).run(), "order has 5 items");
    Ok(())
}

#[test]
fn a_merge_of_unsorted_keys_gives_keys_of_its_inputs() {
    for_each_size(|gpu, random, n| {
        let spans = random.spans(n);
        let keys = gpu.upload(&spans)?;
        assert!(gpu.merge(&keys, &keys).less(&shorter()).run()?.to_vec()?.iter().all(|key| spans.contains(key)));
        Ok(())
    });
}

#[test]
fn a_bad_signature_is_named() -> Result<()> {
    let gpu = Stream::new()?;
    let values = gpu.zeros::<i32>(1)?;
    assert_refused(gpu.sort(&gpu.zeros::<Span>(1)?).run(), "need the function 'less'");
    assert_refused(gpu.sort(&values).policy("threads", 1).run(), "has no threads");
    assert_refused(gpu.sort(&values).tuning("{").run(), "the tuning file");
    assert_refused((0..17).fold(gpu.sort(&values), |call, i| call.policy(&i.to_string(), 1)).run(), "at most 16");

    // SAFETY: none of these is ever compiled.
    let [nul, text, linked] = unsafe {
        [Operation::from_source("f", "\0"), Operation::from_source("f; g", ""), Operation::from_lto_ir("f", &[0])]
    };
    assert_refused(gpu.inclusive_scan(&values, &nul).run(), "holds a NUL");
    assert_refused(gpu.inclusive_scan(&values, &text).run(), "must be an identifier");
    assert_refused(gpu.inclusive_scan(&values, &linked).accumulator_type::<i8>().run(), "accumulates in its own type");
    Ok(())
}
