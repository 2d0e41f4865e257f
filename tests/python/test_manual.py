"""The code of docs/python.md."""


def test_the_first_calls():
    # [first]
    import cohort
    import numpy as np

    values = np.array([5, 1, 2, 7])
    assert cohort.reduce(values) == 15
    assert cohort.segmented_reduce(values, [0, 1, 1, 4], "max", init=0).tolist() == [5, 0, 7]
    assert cohort.inclusive_scan(values, "sum", init=3, reverse=True).tolist() == [18, 13, 12, 10]
    assert cohort.histogram(values, bins=2, range=(0, 8)).tolist() == [2, 2]
    # [first]

    # [operator]
    gcd = cohort.Operator("__device__ long gcd(long a, long b) { return b ? gcd(b, a % b) : a; }", "gcd")
    assert cohort.inclusive_scan(np.array([12, 18, 8]), gcd).tolist() == [12, 6, 2]
    # [operator]
