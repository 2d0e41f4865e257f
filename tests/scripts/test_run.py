"""./run: for real on this machine, and with stand-ins for what this machine may lack."""

import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent.parent


def run(*arguments, **options):
    return subprocess.run([ROOT / "run", *arguments], capture_output=True, text=True, **options)


def expect_counts(result, lines, words, size, longest):
    assert result.returncode == 0, result.stderr
    expected = {f"lines {lines}", f"words {words}", f"bytes {size}", f"longest line {longest}"}
    assert expected <= set(result.stdout.splitlines())


def test_counts_the_readme_from_any_folder(tmp_path):
    text = (ROOT / "README.md").read_bytes()
    longest = max(map(len, text.splitlines()))
    expect_counts(run(cwd=tmp_path), text.count(b"\n"), len(text.split()), len(text), longest)


@pytest.mark.parametrize("name", ["README.md", "two words", "-", "--help", "$(echo x);*'\"", "line\nbreak"])
def test_a_name_is_text_and_starts_in_the_callers_folder(name, tmp_path):
    (tmp_path / name).write_bytes(b"one two\r\nthree")
    expect_counts(run(name, cwd=tmp_path), 1, 3, 14, 7)


def test_an_empty_file(tmp_path):
    (tmp_path / "empty").touch()
    expect_counts(run(tmp_path / "empty"), 0, 0, 0, 0)


def test_the_build_leaves_standard_input_alone():
    expect_counts(run("/dev/stdin", input="a b\n"), 1, 2, 4, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no such"], "run: cannot read 'no such': No such file or directory"),
        (["no\nsuch"], r"run: cannot read $'no\nsuch': No such file or directory"),
        ([""], "run: cannot read '': No such file or directory"),
        (["."], "run: cannot read '.': Is a directory"),
        (["a", "b"], "usage: ./run [FILE]"),
    ],
)
def test_bad_arguments_get_one_line_before_any_build(machine, arguments, message):
    result = machine.call("run", *arguments)
    assert result.returncode != 0
    assert (result.stdout, result.stderr) == ("", message + "\n")
    assert machine.log.read_text() == ""


@pytest.mark.parametrize(
    ("gpu", "nvcc", "preset"),
    [(True, True, "release-gpu"), (True, False, "release-sim"), (False, True, "release-sim")],
)
def test_uses_the_gpu_only_with_nvcc(machine, gpu, nvcc, preset):
    machine.add("nvidia-smi", "echo 'No devices were found'; exit 6")
    if gpu:
        machine.add_gpu()
    if nvcc:
        machine.add("nvcc")
    machine.add("cmake", "echo noise; echo noise >&2")
    machine.add(machine.checkout / f"build/{preset}/bin/count", "echo counted")
    result = machine.call("run")
    assert (result.returncode, result.stdout) == (0, "counted\n")
    assert "noise" not in result.stderr
    assert ("no nvcc" in result.stderr) == (not nvcc)


def test_a_gpu_needs_neither_libraries_nor_a_network(machine):
    machine.add_gpu()
    machine.add("nvcc")
    machine.add("c++", "exit 1")
    machine.add(machine.checkout / "build/release-gpu/bin/count")
    assert machine.call("run").returncode == 0
    assert machine.calls("apt-get") == []


def test_installs_only_what_is_missing(machine):
    (machine.tools / "ninja").unlink()
    machine.add("c++", "exit 1")
    machine.call("run")
    assert machine.calls("apt-get") == [
        "update",
        "install --yes --no-install-recommends ninja-build libboost-context-dev",
    ]


def test_names_the_packages_where_there_is_no_apt(machine):
    for name in ("apt-get", "cmake"):
        (machine.tools / name).unlink()
    result = machine.call("run")
    assert result.returncode == 1
    assert result.stderr.endswith("then try again: cmake\n")


def test_a_failed_build_is_shown_and_nothing_stale_runs(machine):
    machine.add("cmake", "echo the cause; exit 1")
    machine.add(machine.checkout / "build/release-sim/bin/count")
    result = machine.call("run")
    assert (result.returncode, result.stderr) == (1, "the cause\n")
    assert machine.calls("count") == []


@pytest.mark.parametrize("seed", range(4))
def test_counts_match_a_serial_count_across_tiles(seed, tmp_path):
    source = random.Random(seed)
    text = bytes(source.choices(b"\n\r \t\v\fab\0\x85\xa0", k=source.choice([8192, 8193, 100_000])))
    text += b"x" * source.choice([0, 20_000]) + source.choice([b"", b"\r", b"\r\n"])
    *ended, last = text.split(b"\n")
    longest = max(len(last), *(len(line.removesuffix(b"\r")) for line in ended))
    (tmp_path / "text").write_bytes(text)
    expect_counts(run(tmp_path / "text"), len(ended), len(text.split()), len(text), longest)


def test_charts_the_commonest_bytes():
    chart = run("/dev/stdin", input="aaaa\n\nb").stdout.split("commonest bytes\n")[1].splitlines()[:4]
    assert chart == [f"   'a' {'#' * 50} 4", f"  0x0a {'#' * 25} 2", f"   'b' {'#' * 13} 1", ""]


def ranking_in(result):
    """The words as they are shown, with their counts."""
    assert result.returncode == 0, result.stderr
    section = result.stdout.partition("\ncommonest words\n")[2].partition("\n\n")[0]
    rows = (line.lstrip(" ").partition(" ") for line in section.split("\n") if line)
    return [(word, int(count)) for count, _, word in rows]


def ranking_of(text, folder):
    (folder / "text").write_bytes(text)
    return ranking_in(run(folder / "text", encoding="utf-8"))


TEXTS = {
    "readme": (ROOT / "README.md").read_bytes(),
    "empty": b"",
    "blank": b" \r\n\t",
    "one byte": b"a",
    "few words": b"b a c a",
    "ties": b" ".join(b"%d" % (n * 7 % 31) for n in range(62)),
    "crlf": b"one two\r\ntwo\r\none\r\ntwo\r\n",
    "one giant word": b"ab" * 1_500_000,
    "equal long words": (b"x" * 9999 + b"a " + b"x" * 9999 + b"b\n" + b"x" * 9999 + b"b ") * 100,
    "utf-8": "größer 日本語 größer \\ a\\x00 no\u00a0break \U0001f600 \ufeffa a".encode(),
    "invalid utf-8": b"caf\xe9 caf\xe8 caf\xe9 \xff \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82 \xe2\x82a",
}


@pytest.mark.parametrize("name", TEXTS)
def test_ranks_words_as_counter_does(name, tmp_path):
    expected = Counter(TEXTS[name].split()).most_common(10)
    assert ranking_of(TEXTS[name], tmp_path) == [(word.decode(errors="backslashreplace"), n) for word, n in expected]


@pytest.mark.parametrize("text", [b"", b"a b a", b" a", b"\r\nb a a\r\n"])
def test_a_byte_order_mark_is_no_part_of_a_word(text, tmp_path):
    assert ranking_of(b"\xef\xbb\xbf" + text, tmp_path) == ranking_of(text, tmp_path)


def test_a_word_cannot_drive_the_terminal(tmp_path):
    shown = [word for word, _ in ranking_of(b"\x1b[2J \0\x07\x7f \xc2\x9b2J \x9b", tmp_path)]
    assert shown == [r"\x1b[2J", r"\x00\x07\x7f", r"\xc2\x9b2J", r"\x9b"]


def test_the_words_follow_the_counts():
    counts, words = run("/dev/stdin", input="a " * 10 + "b").stdout.split("\n\ncommonest words\n")
    assert counts.splitlines()[-1].startswith("counted on the ")
    assert words.startswith("  10 a\n   1 b\n\nranked in ")
