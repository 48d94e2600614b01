import os

import pytest

from unriddle import parallel


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/", {"cpu.max": "max 100000\n"}, 64),
        ("2:cpu,cpuacct:/a", {"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ("0::/a/b", {"a/b/cpu.max": "400000 100000", "a/cpu.max": "200000 100000", "c/cpu.max": "1 1"}, 2),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_a_container_gets_the_cores_it_was_given(own, files, expected, tmp_path, monkeypatch):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(parallel, "CGROUPS", tmp_path)
    monkeypatch.setattr(parallel, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert parallel.cores.__wrapped__() == expected


def test_outcomes_come_in_order_and_a_failure_is_raised():
    assert parallel.parallel_map(lambda n: parallel.parallel_map(abs, [n, -n]), range(50)) == [
        [n, n] for n in range(50)
    ]
    with pytest.raises(ZeroDivisionError):
        parallel.parallel_map(lambda n: 1 / n, range(-9, 9))
