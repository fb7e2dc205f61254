from tests.replay.languages.go import GO
from tests.replay.languages.javascript import JAVASCRIPT
from tests.replay.languages.python import PYTHON
from tests.replay.languages.rust import RUST


def language_of(path):
    known = (PYTHON, JAVASCRIPT, GO, RUST)
    return next((each for each in known if path.endswith(each.suffixes)), None)
