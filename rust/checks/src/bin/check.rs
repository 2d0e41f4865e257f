//! Runs every test kernel on a GPU against its serial loop.

use checks::compare::BackEnd;
use driver::{Gpu, Module, Result};

/// A trap ends the context, and a sanitizer reports it, so this is a run of its own.
fn expect_trap(gpu: &Gpu, module: &Module) -> Result<()> {
    let (short, output) = (gpu.upload(&[0_u32; 31])?, gpu.upload(&[0_u32; 1024])?);
    let arguments = [short.arguments(), output.arguments(), [32, 0]].concat();
    // SAFETY: every case has these parameters.
    unsafe { gpu.launch(gpu.kernel(module, "scan_in_warp")?, 1, 32, &arguments)? };
    let fault = gpu.wait().err().ok_or("a load from a short slice does not trap")?;
    println!("a load from a short slice traps: {fault}");
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (path, trap) = match &arguments[..] {
        [path] => (path, false),
        [path, flag] if flag == "--trap" => (path, true),
        _ => return Err("usage: check CASES.ptx [--trap]".into()),
    };
    let gpu = Gpu::open()?;
    let module = gpu.load(path)?;
    if trap {
        return expect_trap(&gpu, &module);
    }
    let cases = checks::cases::ALL;
    let faults = cases.iter().filter_map(|case| case(&BackEnd::Gpu(&gpu, &module), 1).err());
    let wrong = faults.inspect(|fault| eprintln!("{fault}")).count();
    println!("{} of {} kernels are right", cases.len() - wrong, cases.len());
    if wrong == 0 { Ok(()) } else { Err("some kernels are wrong".into()) }
}
