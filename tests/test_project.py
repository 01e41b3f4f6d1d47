import pytest

from rulewright.projects.lookup import bundled_project, find_project, find_spec, import_model
from rulewright.support.errors import RulewrightError


def test_the_project_is_the_nearest_at_or_above_this_folder(edited, tmp_path, monkeypatch):
    root = edited()
    monkeypatch.chdir(root / "spec" / "fresh_fish")
    assert find_project() == root
    monkeypatch.chdir(tmp_path)
    assert find_project() == bundled_project()
    with pytest.raises(RulewrightError, match="not a rules project"):
        find_project(tmp_path)


def test_a_model_that_cannot_be_imported_is_a_clear_error(edited):
    root = edited(("model/fresh_fish/__init__.py", "import Game", "import Gaem"))
    with pytest.raises(RulewrightError, match=r"cannot load .*ImportError"):
        import_model(find_spec("fresh-fish", root))
