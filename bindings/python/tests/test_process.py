"""Signals and a lack of memory, each in a process of its own."""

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


def output_of(script):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, text=True, timeout=120).strip()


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
