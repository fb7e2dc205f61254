import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_TEMPLATE_BYTES
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.runs.pull_requests.templates import fill, template_at
from tests.support.repositories import commit


def template_among(repo, files):
    return template_at(Repo(git_at(repo)), commit(repo, files))


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"docs/Pull_Request_Template.txt": "Docs", "PULL_REQUEST_TEMPLATE": "Top"}, "Top"),
        ({f".gitlab/merge_request_templates/{n}.md": n for n in ("Bug", "Default")}, "Default"),
        ({".github/PULL_REQUEST_TEMPLATE/only.md": "Only"}, "Only"),
        ({f".github/PULL_REQUEST_TEMPLATE/{n}.md": n for n in ("bug", "feature")}, ""),
        ({"vendor/x/.github/pull_request_template.md": "Theirs"}, ""),
        ({"pull_request_template.md": "\ufeff# Résumé\r\n- [ ] x\r\n"}, "# Résumé\n- [ ] x"),
    ],
)
def test_the_template_is_the_one_that_the_host_would_use(repo, files, found):
    assert template_among(repo, files) == found


@pytest.mark.parametrize(
    "content", ["x" * (MAX_TEMPLATE_BYTES + 1), b"caf\xe9"], ids=["large", "Latin-1"]
)
def test_one_that_cannot_be_used_is_named(repo, content):
    with pytest.raises(OwlError, match=r"pull_request_template\.md"):
        template_among(repo, {"pull_request_template.md": content})


@pytest.mark.parametrize(
    "filled",
    [
        "SUMMARY|- [ ] Tests pass|EVIDENCE",
        "## Type of changes|- [ ] Fix|## Description|<!-- Say\n## why -->|SUMMARY|Fixes #|EVIDENCE",
        "**What it does**|SUMMARY|**How was it tested?**|- [ ] By hand|EVIDENCE|**Checklist**",
        "Testing\n---|EVIDENCE|Summary\n---|SUMMARY",
        "SUMMARY|<!--\n## Summary\n-->|```\n# test\n```|## Other|EVIDENCE",
        "SUMMARY|EVIDENCE|## Summary|<!-- never closed",
    ],
)
def test_each_part_goes_where_it_is_asked_for_and_can_be_seen(filled):
    blocks = filled.split("|")
    template = "\n\n".join(block for block in blocks if block not in ("SUMMARY", "EVIDENCE"))

    assert fill(template, "SUMMARY", "EVIDENCE") == "\n\n".join(blocks) + "\n"
