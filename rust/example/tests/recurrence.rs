//! The kernel on the CPU.

use cohort::SliceMut;
use example::{Step, THREADS, recurrence};

// [test]
#[test]
fn counts_along_each_row() {
    let (rows, width) = (2, 700);
    let steps = vec![Step(1.0, 1.0); rows * width];
    let mut y = vec![0.0; rows * width];
    let output = SliceMut::new(&mut y);
    cohort::host::launch(rows, THREADS, || recurrence(&steps, output, width));
    assert!(y.iter().enumerate().all(|(i, &y)| y == (i % width + 1) as f32));
}
// [test]
