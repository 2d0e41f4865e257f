"""Plants stale blocks, blocks without a source and broken links in a page."""

from pathlib import Path

import check_docs
import check_links
import pytest


def write(folder: Path, text: str) -> Path:
    page = folder / "page.md"
    page.write_text(text, encoding="utf-8")
    return page


@pytest.mark.parametrize("opening", ["```cpp", "```C++", "```c", "```python", "```rust,no_run", "  ```cuda", "```"])
def test_refuses_code_without_a_source(tmp_path: Path, opening: str) -> None:
    (fault,) = check_docs.unmarked_blocks(write(tmp_path, f"```sh\nls\n```\n\n{opening}\nx\n```\n"))
    assert "page.md:5: the block names no" in fault


def test_finds_and_fixes_a_stale_block(tmp_path: Path) -> None:
    source = tmp_path / "a.cu"
    source.write_text("  // [part]\n  int x;\n  // [part]\n")
    page = write(tmp_path, f"<!-- from {source}#part -->\n\n```cpp\nint y;\n```\n")
    assert check_docs.unmarked_blocks(page) == []
    assert "differs" in check_docs.check_page(page, fix=False)[0]
    assert check_docs.check_page(page, fix=True) == []
    assert page.read_text().endswith("```cpp\nint x;\n```\n")


def test_finds_broken_links(tmp_path: Path) -> None:
    sound = "# The `co::sum`, again\n[a](page.md#the-cosum-again) [b](mailto:b) `f[0](x)`\n```sh\n# c\n[](d)\n```\n"
    page = write(tmp_path, sound + "[`e`](gone.md) [f](#c)\n")
    assert list(check_links.broken_links(page)) == [
        f"{page}:7: there is no gone.md",
        f"{page}:7: page.md has no heading #c",
    ]
