import os
import signal
import subprocess
import sys
from functools import partial
from operator import call

import pytest

from rulewright.search.simulation import Run, simulate
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError
from rulewright.workers.pool import Workers

# Workers cannot import this file, so each task is a piece of Python for the builtin `eval`.
DIES_ONCE = (
    "{n} if (p := __import__('pathlib').Path({path!r})).exists() else (p.touch(), __import__('os')._exit(1))"
)
DIES = "__import__('os')._exit(1)"


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_the_order_of_the_tasks(jobs):
    with Workers(jobs) as workers:
        assert list(workers.map(abs, range(0, -50, -1))) == list(range(50))
        assert list(workers.map(abs, [])) == []


def test_an_error_in_a_task_reaches_the_caller():
    with Workers(2) as workers, pytest.raises(ZeroDivisionError):
        list(workers.map(eval, ["1", "1 / 0"]))


def test_a_worker_that_dies_loses_no_result(tmp_path):
    tasks = [DIES_ONCE.format(n=n, path=str(tmp_path / "died")) if n == 3 else str(n) for n in range(8)]
    with Workers(2) as workers:
        assert list(workers.map(eval, tasks)) == list(range(8))
    assert (tmp_path / "died").exists()


def test_a_task_that_always_kills_its_worker_is_an_error():
    with Workers(2) as workers, pytest.raises(RulewrightError, match="keep dying"):
        list(workers.map(eval, [DIES, "1"]))


@pytest.mark.parametrize(
    "use",
    [
        "with Workers(2) as workers: next(workers.map(exec, ['pass', *['while True: pass' + ' ' * 500_000] * 9]))",
        "list(Workers(2).map(abs, [1, 2]))",
    ],
    ids=["left with large tasks in hand", "never closed"],
)
def test_a_pool_does_not_hold_up_the_exit(use):
    script = f"from rulewright.workers.pool import Workers\n{use}"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=30)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_worker_keeps_one_copy_of_a_spec(medici):
    with Workers(2) as workers:
        assert len(set(workers.map(call, [partial(id, medici)] * 8))) <= 2


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_no_worker_outlives_its_parent_but_each_may_tidy_up(send, number):
    task = "import os\ntry:\n os.write(1, b'busy\\n')\n while True: os.getpid()\nfinally: os.write(1, b'tidy\\n')"
    script = (
        "from rulewright.cli.terminal import well_behaved\nfrom rulewright.workers.pool import Workers\n"
        f"with well_behaved(), Workers(2) as workers: list(workers.map(exec, [{task!r}] * 9))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script], text=True, start_new_session=True, **pipes
    ) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == ["busy\n"] * 2
        send(parent.pid, number)
        # The pipes close only when every process that holds them has gone.
        output, errors = parent.communicate(timeout=30)
    assert output == "tidy\n" * 2
    if number == signal.SIGINT:
        assert (parent.returncode, errors) == (130, "")


def test_a_cluster_gives_the_same_results_and_survives_a_death(tmp_path, medici):
    distributed = pytest.importorskip("distributed")
    tasks = [DIES_ONCE.format(n=n, path=str(tmp_path / "died")) if n == 3 else str(n) for n in range(8)]
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Workers(cluster=cluster.scheduler_address) as workers,
    ):
        assert list(workers.map(eval, tasks)) == list(range(8))
        here, there = (
            [(it.lengths, it.endings) for it in simulate(Run(Setup(medici), 50, 1, invariants=True), each)]
            for each in (Workers(1), workers)
        )
        assert here == there
    assert (tmp_path / "died").exists()


@pytest.fixture
def scheduler(tmp_path):
    """A scheduler without workers: its process, and its address."""
    pytest.importorskip("distributed")
    script = (
        "from distributed import LocalCluster\n"
        "cluster = LocalCluster(n_workers=0, host='127.0.0.1', dashboard_address=None, protocol='tcp')\n"
        "print(cluster.scheduler_address, flush=True)\ninput()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, cwd=tmp_path, **pipes) as process:
        yield process, process.stdout.readline().strip()
        process.kill()


def test_a_cluster_without_workers_is_given_up(scheduler, monkeypatch):
    monkeypatch.setattr("rulewright.workers.cluster._PATIENCE_SECONDS", 3)
    with Workers(cluster=scheduler[1]) as workers, pytest.raises(RulewrightError, match="has no workers"):
        list(workers.map(abs, [1]))


def test_a_scheduler_that_dies_is_an_error_and_no_finding(scheduler, tmp_path):
    process, address = scheduler
    command = [
        sys.executable,
        "-m",
        "rulewright",
        "simulate",
        "fresh-fish",
        "--games=9",
        "--cluster",
        address,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as client:
        assert client.stderr.readline().startswith(f"warning: the Dask scheduler at {address} has no workers")
        process.kill()
        errors = client.stderr.read()
    assert client.returncode == 2
    assert errors == f"error: lost the Dask scheduler at {address}. Start it again, or drop --cluster.\n"


def test_a_malformed_address_is_a_clear_error():
    pytest.importorskip("distributed")
    with (
        Workers(cluster="nonsense://") as workers,
        pytest.raises(RulewrightError, match="cannot reach a Dask"),
    ):
        list(workers.map(abs, [1]))


def test_a_cluster_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with (
        Workers(cluster="nonsense://") as workers,
        pytest.raises(RulewrightError, match=r"rulewright\[cluster\]"),
    ):
        list(workers.map(abs, [1]))
