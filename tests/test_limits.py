"""A worker that misuses its own resources, or its link to the judge, harms only its own score."""

import pytest

from small_course import answers, make_course
from support import grade, write

SEND = """
import gc, os
def send(data):
    channel = next(thing for thing in gc.get_objects() if type(thing).__name__ == "Channel")
    os.write(channel.descriptors[1], data)
def framed(outline):
    payload = len(outline).to_bytes(4, "little") + outline
    return len(payload).to_bytes(4, "little") + payload
"""
MISUSES = {
    "noise": ("send(bytes(range(1, 5)) * 100)", "over_limit"),
    "claims_a_pass": ("""send(framed(b'["value",[["passed"]]]'))""", "raised"),
    "asks_the_judge": ("""send(framed(b'["getattr",{"other":["yours",0]},"__globals__"]'))""", "raised"),
    "calls_the_judge": ("""send(framed(b'["call",{"other":["mine",0]},[],{"dict":[]}]'))""", "raised"),
    "sends_an_error": ("""send(framed(b'["error",["KeyboardInterrupt","OSError"],"x"]'))""", "raised"),
    "half_a_frame": ("send(bytes([255, 255, 0, 0]))", "timeout"),
    "hangs_up": ("os.closerange(3, 32)", "raised"),
    "many_files": ("[open(str(n), 'w').close() for n in range(300)]; time.sleep(0.2)", "over_limit"),
    "big_files": (
        "[open(str(n), 'wb').write(bytes(9 << 20)) for n in range(2)]; time.sleep(0.2)",
        "over_limit",
    ),
    "big_result": ("return np.zeros(9 << 20)", "over_limit"),
    "long_text": ("return ['x' * 10**6] + [1.0] * 10**4", "wrong"),
    "many_empty_rows": ("return np.zeros((10**7, 0))", "raised"),
    "naps": ("[time.sleep(0.002) for _ in range(500)]", "timeout"),
}
NOISY = "def gram(X):\n    return np.random.default_rng().normal(size=2) + np.random.rand() + random.random()"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"))
    for name, (misuse, _) in MISUSES.items():
        centre = f"import time\n{SEND}\ndef centre(x):\n    {misuse}\n    return x - x.mean()"
        write(
            course, {f"class/{name}.py": answers(centre=centre, spread="def spread(x):\n    return x.var()")}
        )
    write(course, {f"class/noisy{n}.py": "import random\n" + answers(gram=NOISY) for n in (1, 2)})
    return grade("stats", "class", cwd=course)


@pytest.mark.parametrize("name", MISUSES)
def test_misuse_costs_that_exercise_alone(reports, name):
    items = reports[name]["items"].values()
    assert [(item["verdict"], item["score"]) for item in items] == [
        (MISUSES[name][1], 0),
        ("passed", 4),
        ("passed", 1),
    ]


def test_unseeded_randomness_is_the_same_on_every_run(reports):
    first, second = (reports[name]["items"]["gram"]["example"]["actual"] for name in ("noisy1", "noisy2"))
    assert first == second and first.startswith("[")
