//! Launches the kernel on a GPU, and checks it against a serial loop.

use example::{Step, THREADS};

const ROWS: usize = 40;
const WIDTH: usize = 3001;

fn main() -> driver::Result<()> {
    let ptx = std::env::args().nth(1).ok_or("usage: example FILE.ptx")?;
    // Small whole numbers, so that the results are exact however the steps are grouped.
    let steps: Vec<_> = (0..ROWS * WIDTH).map(|i| Step([1.0, -1.0, 1.0][i % 3], (i % 7) as f32)).collect();

    // [launch]
    let gpu = driver::Gpu::open()?;
    let kernel = gpu.kernel(&gpu.load(&ptx)?, "recurrence")?;
    let (input, output) = (gpu.upload(&steps)?, gpu.upload(&vec![0.0_f32; steps.len()])?);
    let arguments = [&input.arguments()[..], &output.arguments(), &[WIDTH as u64]].concat();
    // SAFETY: these are the kernel's parameters, with each slice as an address and a length.
    unsafe { gpu.launch(kernel, ROWS, THREADS, &arguments)? };
    let found = output.download()?;
    // [launch]

    let mut y = 0.0;
    for (i, (step, found)) in steps.iter().zip(found).enumerate() {
        y = if i % WIDTH == 0 { step.1 } else { step.0 * y + step.1 };
        if found != y {
            return Err(format!("item {i} is {found}, not {y}").into());
        }
    }
    println!("{ROWS} rows of {WIDTH} steps are right");
    Ok(())
}
