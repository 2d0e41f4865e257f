//! Runs a test kernel on seeded data, on either back end, and compares it with its serial loop.

use crate::groups::Kind;
use crate::kernels::kernel;
use crate::serial::{Expected, Serial};
use crate::values::{Random, Sample};
use cohort::SliceMut;
use driver::{Gpu, Module, Result};

/// Where kernels run.
pub enum BackEnd<'a> {
    /// On threads of the CPU.
    Host,
    /// On a GPU, from the PTX of the cases.
    Gpu(&'a Gpu, &'a Module),
}

pub(crate) fn compare<W: Serial, G: Kind, const THREADS: usize, const PARTIAL: bool>(
    name: &str,
    back_end: &BackEnd,
    seed: u64,
) -> Result<()> {
    let mut random = Random(name.bytes().fold(seed, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into())));
    let (blocks, trials) = match back_end {
        BackEnd::Host if THREADS > 200 => (1, 2),
        BackEnd::Host => (2, 4),
        BackEnd::Gpu(..) => (3, 12),
    };
    let tile = G::span(0, THREADS).len() * W::ITEMS;
    let mut counts: Vec<_> = (0..trials).map(|_| if PARTIAL { random.bits() as usize % tile } else { tile }).collect();
    if PARTIAL {
        counts.extend([0, 1, tile - 1, usize::MAX]);
    }

    for (trial, valid) in counts.into_iter().enumerate() {
        let shift = usize::from(trial % 3 == 1);
        let mut values = |each| -> Vec<W::Item> {
            (0..shift + blocks * THREADS * each).map(|_| Sample::from_random(random.bits())).collect()
        };
        let (input, blank) = (values(W::ITEMS), values(W::RESULTS));
        let found = match back_end {
            BackEnd::Host => {
                let mut found = blank.clone();
                let output = SliceMut::new(&mut found);
                cohort::host::launch(blocks, THREADS, || {
                    kernel::<W, G, THREADS, PARTIAL>(&input, output, valid, shift)
                });
                found
            }
            BackEnd::Gpu(gpu, module) => {
                let (input, output) = (gpu.upload(&input)?, gpu.upload(&blank)?);
                let arguments = [input.arguments(), output.arguments(), [valid as u64, shift as u64]].concat();
                // SAFETY: every case has these parameters.
                unsafe { gpu.launch(gpu.kernel(module, name)?, blocks, THREADS, &arguments)? };
                output.download()?
            }
        };

        let mut expected = vec![Expected::Untouched; shift];
        let mut first = 0;
        while first < blocks * THREADS {
            let size = G::span(first % THREADS, THREADS).len();
            let x = &input[shift + first * W::ITEMS..][..size * W::ITEMS];
            expected.extend(W::serial(x, size, valid.min(x.len())));
            first += size;
        }
        check(&expected, &blank, &found).map_err(|fault| format!("{name}, seed {seed}, valid {valid}: {fault}"))?;
    }
    Ok(())
}

fn check<T: Sample>(expected: &[Expected<T>], blank: &[T], found: &[T]) -> Result<()> {
    assert_eq!(expected.len(), found.len());
    for (i, found) in found.iter().enumerate() {
        let wanted = match &expected[i] {
            Expected::Is(value) => value,
            Expected::Untouched => &blank[i],
            Expected::Unspecified => continue,
        };
        if found != wanted {
            return Err(format!("item {i} is {found:?}, not {wanted:?}").into());
        }
    }
    Ok(())
}
