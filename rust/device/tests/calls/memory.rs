//! Buffers, slices, streams and threads.

use std::thread;

use cohort_device::op::Plus;
use cohort_device::{Device, ErrorKind, Result, Slice, SliceMut, Stream};

use crate::support::*;

#[test]
fn copies_between_slices() -> Result<()> {
    let gpu = Stream::new()?;
    let mut items = gpu.zeros(6)?;
    gpu.upload_to(&[1, 2], items.slice_mut(1..=2)?)?;
    let (front, mut back) = items.slice_mut(1..)?.split_at(2)?;
    gpu.copy_to(&front, back.slice_mut(1..)?)?;
    assert_eq!(gpu.copy(&items)?.to_vec()?, [0, 1, 2, 0, 1, 2]);
    assert_eq!(items.slice(2..)?.slice(..1)?.item()?, 2);
    items.truncate(9);
    assert_eq!(items.len(), 6);
    Ok(())
}

#[test]
fn refuses_what_lies_outside_an_array() -> Result<()> {
    let gpu = Stream::new()?;
    let mut items = gpu.zeros::<i32>(3)?;
    assert_refused(items.slice(2..4), "2..4 is no range within 3 items");
    assert_refused(items.slice(4..), "4..3 is no range");
    assert_refused(items.slice_mut(..=usize::MAX), "0..18446744073709551616 is no range");
    assert_refused(items.slice_mut(..)?.split_at(4), "0..4 is no range");
    assert_refused(items.item(), "has 3 items, and not one");
    assert_refused(gpu.upload_to(&[0; 4], &mut items), "out has 3 items, but the source 4");
    assert_refused(gpu.copy_to(&gpu.zeros(2)?, &mut items), "out has 3 items, but the source 2");
    assert_fails(gpu.zeros::<u64>(1 << 61), ErrorKind::OutOfMemory, "cannot allocate");
    assert_fails(gpu.zeros::<u8>(1 << 45), ErrorKind::OutOfMemory, "cannot allocate");
    assert_fails(Stream::on(Device::Gpu(999)), ErrorKind::Unavailable, "cohort: ");
    Ok(())
}

#[test]
fn any_byte_reaches_the_host_as_a_bool() -> Result<()> {
    let gpu = Stream::new()?;
    let bytes = gpu.upload(&[0_u8, 2, 255, 1])?;
    // SAFETY: the buffer is on the same stream, and outlives the slices unchanged.
    let (flags, pairs) = unsafe {
        (
            Slice::<bool>::from_raw(&gpu, bytes.as_ptr().cast(), 4),
            Slice::<[bool; 2]>::from_raw(&gpu, bytes.as_ptr().cast(), 2),
        )
    };
    assert_eq!(flags.to_vec()?.into_iter().map(u8::from).collect::<Vec<_>>(), [0, 1, 1, 1]);
    assert_eq!(pairs.to_vec()?.concat().into_iter().map(u8::from).collect::<Vec<_>>(), [0, 1, 1, 1]);
    assert_eq!(gpu.select(&gpu.upload(&[5, 6, 7, 8])?, &flags).run()?.to_vec()?, [6, 7, 8]);
    Ok(())
}

#[test]
fn works_on_the_memory_and_the_stream_of_another_owner() -> Result<()> {
    let owner = Stream::new()?;
    let mut theirs = owner.upload(&[3, 1, 2])?;
    let (device, handle, pointer, len) = (owner.device(), owner.as_raw(), theirs.as_mut_ptr(), theirs.len());
    // [foreign]
    // SAFETY: the stream and the memory outlive the work, and nothing else uses the memory meanwhile.
    let gpu = unsafe { Stream::from_raw(device, handle)? };
    // SAFETY: likewise.
    let keys = unsafe { SliceMut::from_raw(&gpu, pointer, len) };
    gpu.sort_in_place(keys).run()?;
    // [foreign]
    drop(gpu);
    assert_eq!(theirs.to_vec()?, [1, 2, 3]);
    Ok(())
}

#[test]
fn an_array_serves_only_its_own_stream_until_it_moves() -> Result<()> {
    let (first, second) = (Stream::new()?, Stream::new()?);
    let (mut keys, mut out) = (first.upload(&[2, 1])?, second.zeros(2)?);
    assert_refused(second.sort(&keys).run(), "sort: keys belongs to another stream");
    assert_refused(first.sort(&keys).write(&mut out), "sort: out belongs to another stream");
    assert_refused(first.reduce(&keys, Plus).segments(&out).run(), "offsets belongs to another stream");
    assert_refused(second.copy(&keys), "the source belongs to another stream");
    assert_refused(first.upload_to(&[0, 0], &mut out), "out belongs to another stream");
    if first.device() != Device::Simulator {
        assert_refused(keys.move_to(&Stream::on(Device::Simulator)?), "but the stream on Simulator");
    }
    first.sort_in_place(&mut keys).run()?;
    keys.move_to(&second)?;
    drop(first);
    second.copy_to(&keys, &mut out)?;
    assert_eq!(out.to_vec()?, [1, 2]);
    Ok(())
}

/// On a GPU, work is still pending at each drop, and the next buffer takes the same memory.
#[test]
fn threads_drop_buffers_and_streams_that_have_work_pending() -> Result<()> {
    let shared = Stream::new()?;
    let n = if shared.device() == Device::Simulator { 1000 } else { 1 << 21 };
    let source = shared.upload(&(0..n).map(|at| at % 7).collect::<Vec<i32>>())?;
    let total: i32 = (0..n).map(|at| at % 7).sum();
    let work = |has_own_stream: bool| -> Result<()> {
        let gpu = if has_own_stream { Stream::new()? } else { shared.clone() };
        let mut keys = shared.copy(&source)?;
        keys.move_to(&gpu)?;
        for _ in 0..5 {
            keys = gpu.sort(&keys).run()?;
            drop(gpu.zeros::<i32>(keys.len())?);
        }
        let sum = gpu.reduce(&keys, Plus).run()?;
        drop((keys, gpu));
        assert_eq!(sum.item()?, total);
        Ok(())
    };
    thread::scope(|scope| {
        let threads = [false, false, true, true].map(|has_own_stream| scope.spawn(move || work(has_own_stream)));
        threads.into_iter().try_for_each(|each| each.join().unwrap())
    })
}
