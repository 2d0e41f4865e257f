//! Every test kernel against its serial loop, on the host. `COHORT_SIM_SEED` chooses other data.

use checks::compare::BackEnd;

#[test]
fn kernels_equal_serial_loops() {
    let seed = std::env::var("COHORT_SIM_SEED").map_or(1, |seed| seed.parse().expect("the seed is a number"));
    let faults: Vec<_> = checks::cases::ALL.iter().filter_map(|case| case(&BackEnd::Host, seed).err()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
