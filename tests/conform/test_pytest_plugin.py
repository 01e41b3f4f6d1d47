import subprocess
import sys

TESTS = """
import runpy
Nim = runpy.run_path({program}[2])["Nim"]
GAME = dict(project={root!r}, games=5)

class Misere(Nim):
    last_wins = False

def test_spec(rulewright_check):
    assert rulewright_check("toy", project={root!r}, scenarios=1).games

def test_class(rulewright_test):
    rulewright_test("toy", Nim, **GAME)

def test_reading(rulewright_test):
    rulewright_test("toy", Misere, **GAME)

def test_command(rulewright_test):
    rulewright_test("toy", {program}, **GAME)
"""


def test_the_fixtures_pass_and_fail_with_the_report(nim, program, tmp_path):
    (tmp_path / "test_nim.py").write_text(TESTS.format(program=program("miscounts"), root=str(nim.root)))
    command = [sys.executable, "-m", "pytest", "-p", "rulewright.conform.pytest_plugin", "-q"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "2 failed, 2 passed" in output
    assert "readings={'last-stone': 'loses'}" in output
    assert "Keeping (keep): wrong taken" in output


def test_loading_the_plugin_loads_nothing_heavy():
    code = "import sys, rulewright.conform.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"hypothesis", "z3", "sphinx", "rulewright.semantics.rules"} & set(loaded)
