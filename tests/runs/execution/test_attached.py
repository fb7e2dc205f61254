from owl_desktop.agents.driver import Attached
from owl_desktop.runs.execution.attached import for_conversation, naming
from owl_desktop.runs.execution.briefing import Briefing


def test_only_the_images_that_a_conversation_lacks_go_as_images(tmp_path):
    seen = Attached(tmp_path / "shot.png", "image/png", "image 11")
    replaced = Attached(tmp_path / "shot.png", "image/png", "image 22")
    (file := tmp_path / "conversation").write_text(naming(Briefing("", "Go"), [seen]).prompt)

    given = for_conversation([seen, replaced, Attached(tmp_path / "notes.txt")], file)

    assert [each.image_type for each in given] == [None, "image/png", None]
