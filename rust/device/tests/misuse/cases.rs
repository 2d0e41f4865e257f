//! Each line that ends in a `//~` comment is refused with that text, and no other line is.

use cohort_device::op::*;
use cohort_device::*;

pub fn types(gpu: &Stream, ints: &Buffer<i32>, floats: &Buffer<f32>, mut out: Buffer<f32>, groups: &Groups) {
    gpu.upload(&['a']); //~ cohort: `char` cannot lie in device memory
    gpu.sort(&vec![1]); //~ expected `&Array<_>`, found `&Vec<{integer}>`
    gpu.sort(ints).reverse(); //~ Sort` does not take the option
    gpu.sort(ints).segments(groups); //~ Sort` does not take the option
    gpu.sort(ints).write(&mut out); //~ cohort: this call writes
    gpu.sort(floats).write(&out); //~ cohort: this call writes
    gpu.unique(floats).write(&mut out); //~ cohort: this call writes
    gpu.reduce(floats, BitOr); //~ cannot reduce items of `f32`
    gpu.inclusive_scan(floats, Mean); //~ is no operator on items of `f32`
    gpu.reduce(ints, Plus).segments(floats); //~ offsets, indices and ids are integers, and `f32` is none
    gpu.reduce(ints, Plus).segments(Segments::runs(ints)); //~ Reduce` does not take the option
    gpu.reduce(ints, Plus).weights(floats); //~ cohort: a call does not convert `f32` to `i32`
    gpu.reduce(ints, Plus).init(0.5); //~ expected `i32`, found floating-point number
    gpu.reduce(floats, Plus).output_type::<i32>(); //~ cohort: a call does not convert `f32` to `i32`
    gpu.group_by(floats, 2); //~ offsets, indices and ids are integers, and `f32` is none
}

pub fn aliases(gpu: &Stream, mut keys: Buffer<i32>) {
    gpu.sort(&keys).write(&mut keys); //~ cannot borrow `keys` as mutable because it is also borrowed as immutable
    gpu.sort_by_key_in_place(&mut keys, &mut keys); //~ cannot borrow `keys` as mutable more than once
}

pub fn outlives(gpu: &Stream, keys: Buffer<i32>) {
    let call = gpu.sort(&keys);
    drop(keys); //~ cannot move out of `keys` because it is borrowed
    call.run();
}

pub fn parts_an_array_from_its_owner(mut buffer: Buffer<i32>) {
    let _: &mut Array<i32> = &mut *buffer; //~ cannot borrow data in dereference
}

pub fn changes_groups(gpu: &Stream, groups: &mut Groups) {
    gpu.upload_to(&[0_i64], groups.order()); //~ is no writable device array
}

pub fn vouches(gpu: &Stream, keys: &Buffer<i32>) {
    Operation::<i32>::from_source("f", ""); //~ is unsafe
    gpu.sort(keys).unchecked(); //~ is unsafe
}
