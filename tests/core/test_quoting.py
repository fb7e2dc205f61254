import subprocess

import pytest

from owl_desktop.core.quoting import command_line

NAMES = ["my api", "it's", 'say "hi"', "$(date) `date` $HOME", "a&b;c|d", "*", "", "日本語"]


def test_a_posix_shell_reads_back_each_word():
    line = command_line(["printf", "%s\\n", *NAMES], windows=False)

    printed = subprocess.run(["sh", "-c", line], capture_output=True, check=True).stdout

    assert printed.decode().splitlines() == NAMES


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--max-parallel", "--max-parallel"),
        (r"C:\code\api", r"C:\code\api"),
        ("my api", '"my api"'),
        ("it's", '"it\'s"'),
        ("a&b", '"a&b"'),
        ("@work,home", '"@work,home"'),
        ('say "hi"', '"say ""hi"""'),
        ("C:\\my code\\", '"C:\\my code\\\\"'),
        ("it's $5", "'it''s $5'"),
    ],
)
def test_windows_gets_the_quotes_of_its_own_shells(word, quoted):
    assert command_line(["owl", word], windows=True) == f"owl {quoted}"
