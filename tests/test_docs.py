import re
from pathlib import Path

import pytest
from typer.main import get_command

from lookalike.cli import app
from lookalike.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_setting_is_documented_and_no_other():
    text = (ROOT / "docs/settings.md").read_text()
    documented = re.findall(r"^\| `LOOKALIKE_(\w+)`", text, re.MULTILINE)
    assert sorted(documented) == sorted(name.upper() for name in Settings.model_fields)


def test_every_command_is_documented_with_its_options():
    rows = (ROOT / "docs/command-line.md").read_text().splitlines()
    for name, command in commands(get_command(app)):
        [row] = [row for row in rows if re.match(rf"\| `{name}\b", row)]
        for parameter in command.params:
            flags = [flag for flag in parameter.opts + parameter.secondary_opts if flag[0] == "-"]
            assert not flags or any(flag in row for flag in flags), f"{name} {flags}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
