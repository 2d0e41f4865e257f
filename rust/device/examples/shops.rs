//! Sorts prices, and takes the mean price of each shop.

// [shops]
use cohort_device::{Result, Stream, op::Mean};

fn main() -> Result<()> {
    let gpu = Stream::new()?;
    let prices = gpu.upload(&[3, 8, 5, 6])?;
    let shops = gpu.upload(&[2_i64, 0, 2, 1])?;

    let sorted = gpu.sort(&prices).descending().run()?;
    assert_eq!(sorted.to_vec()?, [8, 6, 5, 3]);

    let groups = gpu.group_by(&shops, 3).index_type::<i32>().run()?;
    let means = gpu.reduce(&prices, Mean).segments(&groups).run()?;
    assert_eq!(means.to_vec()?, [8.0, 6.0, 4.0]);
    Ok(())
}
// [shops]
