import pytest

from owl_desktop.core.sentences import first_sentence

WRAPPED = "The migration would drop the column that the billing export still\nreads. May I?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Question\n\nWhich database?\n\nThere are two.", "Which database?"),
        ("Blocked\n=======\n**Question:**\n- Use **Postgres**?", "Use Postgres?"),
        ("# Which port is free?\n\nI tried two.", "Which port is free?"),
        ("Question:\n```\n# code\nx = 1\n```\n> See [it](http://a/b).", "See it."),
        (WRAPPED, "The migration would drop the column that the billing export still reads."),
        ("Is it e.g. Redis? " + "And more. " * 40, "Is it e.g. Redis?"),
        ("## Question", "Question"),
        ("#1 was dropped. Retry it.\nMore", "#1 was dropped. Retry it."),
        ("make: *** [all] in __init__.py\nexit 2", "make: *** [all] in __init__.py"),
        ("Keep `**kwargs, **more`?\x1b[2J", "Keep `**kwargs, **more`?"),
        ("", ""),
    ],
)
def test_the_first_real_sentence(text, expected):
    assert first_sentence(text) == expected
