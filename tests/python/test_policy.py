import copy
import dataclasses
import pickle

import cohort
import pytest
from cohort import _native, _options, _tuning


@pytest.fixture
def later_fields(monkeypatch):
    """libcohort as it is once a policy has gained a number and a flag."""
    fields = _native.policy_fields() | {"digit_bits": False, "is_eager": True}
    monkeypatch.setattr(_native, "policy_fields", lambda: fields)
    _options._whole_policy.cache_clear()
    yield
    _options._whole_policy.cache_clear()


def assert_is_a_value(policy):
    copies = copy.copy(policy), pickle.loads(pickle.dumps(policy)), cohort.Policy(**dataclasses.asdict(policy))
    assert {policy, dataclasses.replace(policy), *copies, eval(f"cohort.{policy!r}")} == {policy}
    with pytest.raises(dataclasses.FrozenInstanceError):
        policy.block_threads = 32


def test_the_listed_fields_are_libcohorts():
    listed = {field.name: field.type == bool | None for field in dataclasses.fields(cohort.Policy)}
    assert listed.items() <= _native.policy_fields().items()


def test_a_policy_is_a_dataclass():
    policy = cohort.Policy(block_threads=64, evicts_input=False)
    assert type(policy) is cohort.Policy
    assert dataclasses.astuple(policy) == (64, None, None, None, None, None, False)
    assert_is_a_value(policy)


def test_later_fields(later_fields):
    policy = dataclasses.replace(cohort.Policy(block_threads=64), digit_bits=8, is_eager=False)
    assert isinstance(policy, cohort.Policy)
    assert _tuning.settings_of(policy) == [("block_threads", 64), ("digit_bits", 8), ("is_eager", 0)]
    assert policy != dataclasses.replace(policy, digit_bits=7)
    assert_is_a_value(policy)
    with pytest.raises(ValueError, match="has no digit_bits"):
        cohort.reduce([1], tune=policy)


@pytest.mark.parametrize(
    ("error", "cause", "fields"),
    [
        (TypeError, "unexpected keyword argument 'threads'", {"threads": 64}),
        (ValueError, "block_threads is 0", {"block_threads": 0}),
        (TypeError, "digit_bits must be an integer", {"digit_bits": True}),
    ],
)
def test_bad_fields(later_fields, error, cause, fields):
    with pytest.raises(error, match=cause):
        cohort.Policy(**fields)


def test_a_policy_that_release_0_1_pickled_loads():
    stored = (
        b"ccopy_reg\n_reconstructor\np0\n(ccohort._options\nPolicy\np1\nc__builtin__\nobject\np2\nN"
        b"tp3\nRp4\n(dp5\nVblock_threads\np6\nI64\nsVitems_per_thread\np7\nNsVresident_threads\np8\n"
        b"NsVtiles_per_block\np9\nNsVsegments_per_thread\np10\nNsVmost_passes\np11\nNsVevicts_in"
        b"put\np12\nNsb."
    )
    assert pickle.loads(stored) == cohort.Policy(block_threads=64)
