"""Signals, threads, few rights and a lack of memory, each in a process of its own."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")

INTERRUPTED = """
import itertools, signal, numpy as np, locktable
table = locktable.build([])
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    {call}
except KeyboardInterrupt:
    print("interrupted")
"""

# No Python code runs between its batches, so only the package can notice a signal.
ENDLESS_STREAM = """
import itertools, types, pyarrow as pa
batch = pa.RecordBatch.from_pydict({"code": ["0202"]})
reader = pa.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch))
capsule = reader
if hasattr(reader, "__arrow_c_stream__"):
    capsule = types.SimpleNamespace(__arrow_c_stream__=reader.__arrow_c_stream__)
"""

WITHOUT_MEMORY = """
import itertools, pickle, resource, numpy as np, locktable
table = locktable.build([], wheels=8)
pages = int(open("/proc/self/statm").read().split()[0])
limit = pages * resource.getpagesize() + 5_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
try:
    kept = [{call} for _ in range(20)]
except MemoryError:
    print("no memory")
"""

SIGNALS_AROUND_SAVING = """
import locktable, numpy
def caught():
    return [line for line in open("/proc/self/status") if line.startswith("SigCgt")]
before = caught()
locktable.build([]).save({path!r})
print(caught() == before)
"""

# The thread first looks for signals during the shutdown, which the slow object draws out.
DAEMON_AT_SHUTDOWN = """
import os, sys, threading, time, numpy as np, locktable
os.dup2(1, 2)
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(1)
sys.modules["slow"] = Slow()
rows = np.arange(2000)
threading.Thread(target=locktable.build_sets, args=(rows, rows, 6), daemon=True).start()
time.sleep(0.02)
print("done")
"""

BELOW_A_CLOSED_FOLDER = """
import os, locktable
os.chdir({folder!r})
os.chmod("..", 0)
try:
    locktable.build([1]).save("t.lkt")
    locktable.build_sets(["front"], [1]).save("doors")
    print([locktable.load(path).moves(2) for path in ("t.lkt", "doors/front.lkt")])
finally:
    os.chmod("..", 0o700)
"""

WITHOUT_PROC = """
import os, subprocess, locktable
subprocess.check_call(["mount", "-t", "tmpfs", "none", "/proc"])
os.chdir({folder!r})
for deadend in (2, 1):
    locktable.build([deadend]).save("t.lkt")
print(os.listdir(), locktable.load("t.lkt").moves(2))
"""

INTO_A_FOLDER_THAT_CANNOT_BE_LISTED = """
import os, locktable
os.mkdir({folder!r}, 0o300)
for others in (None, "delete", "keep"):
    try:
        locktable.build_sets(["front"], [1]).save({folder!r}, others=others)
        print("saved")
    except PermissionError:
        print("refused")
os.chmod({folder!r}, 0o700)
"""


def output_of(script, launcher=()):
    command = [*launcher, sys.executable, "-c", script]
    return subprocess.check_output(command, text=True, timeout=120).strip()


def require(*launcher):
    """A missing tool or right skips the test, except under CI, where it fails."""
    if subprocess.run(["env", *launcher, "true"], check=False).returncode != 0:
        assert "CI" not in os.environ, f"CI must provide for {launcher}"
        pytest.skip(f"{launcher} fails")
    return launcher


@pytest.mark.parametrize(
    "call",
    [
        "locktable.build(itertools.repeat('0202'))",
        "table.moves(itertools.repeat([]))",
        "table.moves([[[[]] * 1000] * 1000] * 10**6)",
        "table.moves(np.broadcast_to(np.array(202, object), 10**12))",
        "locktable.build_sets(itertools.repeat('a'), [])",
        "locktable.build_sets(np.arange(2000), np.arange(2000), 7)",
    ],
)
def test_ctrl_c_ends_an_endless_loop(call):
    assert output_of(INTERRUPTED.format(call=call)) == "interrupted"


@pytest.mark.parametrize("stream", ["reader", "capsule"])
def test_ctrl_c_ends_an_endless_stream(stream):
    script = ENDLESS_STREAM + INTERRUPTED.format(call=f"table.moves({stream})")
    assert output_of(script) == "interrupted"


@pytest.mark.parametrize(
    "call",
    [
        "bytes(table)",
        "pickle.dumps(table)",
        "table.to_numpy()",
        "table.moves(itertools.repeat(202))",
    ],
)
def test_a_lack_of_memory_is_an_exception(call):
    assert output_of(WITHOUT_MEMORY.format(call=call)) == "no memory"


def test_saving_installs_no_signal_handler(tmp_path):
    script = SIGNALS_AROUND_SAVING.format(path=str(tmp_path / "t.lkt"))
    assert output_of(script) == "True"


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        "locktable.build([1], wheels=7)",
        "locktable.build_sets(list('abcd'), [1, 2, 3, 4], wheels=6)",
        "locktable.build([]).moves(np.zeros(2_000_000, int))",
    ],
)
def test_rayon_num_threads_is_honoured(call, threads, tmp_path, monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", str(threads))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    calls = tmp_path / "calls"
    strace = require("strace", "-o", str(calls), "-e", "trace=/^clone")
    output_of(f"import numpy as np, locktable; {call}", strace)
    assert ("CLONE_THREAD" in calls.read_text()) == (threads > 1)


def test_a_daemon_thread_is_silent_at_shutdown():
    assert output_of(DAEMON_AT_SHUTDOWN) == "done"


def test_saving_works_below_a_folder_that_may_not_be_searched(tmp_path):
    folder = tmp_path / "closed" / "work"
    folder.mkdir(parents=True)
    # In a user namespace of its own, even root is held to the modes of files.
    without_rights = require("unshare", "--user")
    script = BELOW_A_CLOSED_FOLDER.format(folder=str(folder))
    assert output_of(script, without_rights) == "[4, 4]"


def test_saving_works_without_proc(tmp_path):
    with_own_mounts = require("unshare", "--map-root-user", "--mount")
    script = WITHOUT_PROC.format(folder=str(tmp_path))
    assert output_of(script, with_own_mounts) == "['t.lkt'] 4"


def test_a_folder_that_cannot_be_listed_needs_others_keep(tmp_path):
    script = INTO_A_FOLDER_THAT_CANNOT_BE_LISTED.format(folder=str(tmp_path / "doors"))
    outcomes = output_of(script, require("unshare", "--user")).split()
    assert outcomes == ["refused", "refused", "saved"]
