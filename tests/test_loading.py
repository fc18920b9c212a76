"""Only what a graded name needs is run, and it behaves as it would in the whole file."""
# ruff: noqa: E501 (a case reads best on one line)

from textwrap import dedent

import pytest

from softmark.submission.program import Program
from softmark.submission.source import Source

# Statements record themselves through `ran()`, which no test expects to be called.
HELPERS = {"spy": "calls = []\ndef ran(*_, **__):\n    calls.append(1)\n    return 0\n"}


def program(code, **modules):
    """`# ---` starts a new notebook cell."""
    cells = dedent(code).lstrip("\n").split("# ---\n")
    modules = {name: dedent(text) for name, text in modules.items()}
    source = Source("hw.py", cells, modules, len(cells) > 1, ["f", "g"])
    return Program(source, ["numpy"], HELPERS)


F = "def f(x):\n    return 2 * x\n"
USES_K = "def f(x):\n    return K * x\n"
USES_T = "def f(x):\n    return T[x]\n"

# In each of these, f(3) is 6.
RIGHT = {
    "leftovers": F + "ran()\nx = ran()\nwhile True: ran()\nimport sys\nsys.exit()\ninput()",
    "constant below": USES_K + "K = 2",
    "last value": "K = ran()\n" + USES_K + "K = 2",
    "default keeps its moment": "K = 2\ndef f(x, k=K): return k * x\nK = ran()",
    "chain": "a = 1\nb = ran()\nK = a + a\na = ran()\n" + USES_K,
    "augmented": "K = 1\nK += 1\n" + USES_K,
    "unpacked": "(a, K), *b = (1, 2), 3\n" + USES_K,
    "walrus": "if (K := 2): pass\n" + USES_K,
    "loop": "T = {}\nfor i in range(5):\n    T[i] = 2 * i\n" + USES_T,
    "loop that plots": "T = []\nfor i in range(5):\n    T.append(2 * i)\n    plt.plot(T)\n" + USES_T,
    "loop's scratch names": "for i in [1]: v = ran()\nT = []\nfor i in range(5):\n v = 2 * i\n T += [v]\n"
    + USES_T,
    "loop with a memory": "v = 0\nT = []\nfor i in range(5):\n if i: v = 2 * i\n T += [v]\n" + USES_T,
    "method": "T = {}\nT.update({3: 6})\nprint(T, ran())\n" + USES_T,
    "comprehension as a loop": "T = []\n[T.append(2 * i) for i in range(5)]\n" + USES_T,
    "comprehension's variable": "K = 2\nz = [ran() for K in range(3)]\n" + USES_K,
    "own lambda": "K = 2\nT = list(map(lambda i: K * i, range(5)))\n" + USES_T,
    "with": "import io\nwith io.StringIO('2') as s:\n    K = int(s.read())\n" + USES_K,
    "filled by numpy": "import numpy as np\nM = np.eye(2)\nnp.fill_diagonal(M, 2)\nK = M[0, 0]\n" + USES_K,
    "set by a function": "def setup():\n    global K\n    K = 2\nsetup()\n" + USES_K,
    "reset by a function": "K = None\ndef a():\n    global K\n    K = 2\ndef b(): a()\nb()\n" + USES_K,
    "set by a function with a result": "def a():\n    global K\n    K = 2\n    return 1\nok = a()\n" + USES_K,
    "filled by a function": "T = {}\ndef fill(t): t[3] = 6\ndef show(t): ran()\nfill(T)\nshow(T)\n" + USES_T,
    "registry": "T = {}\ndef add(h):\n    T[3] = h()\n@add\ndef six(): return 6\n" + USES_T,
    "lazy cache": "K = None\ndef f(x):\n    global K\n    K = K or 2\n    return K * x",
    "loop variable reused": "K = 2\n" + USES_K + "for K in [5, 7]:\n    ran()",
    "training loop": "log = []\ndef f(x):\n log.append(x)\n return 2 * x\nfor i in [1]: log.append(f(ran()))",
    "training function": "L = []\ndef f(x):\n L.append(x)\n return 2 * x\ndef go(): L.append(f(ran()))\ngo()",
    "table of another exercise": "def g(x): return 2 * x\nT = {}\nfor i in range(5): T[i] = g(i)\n" + USES_T,
    "local with a global's name": "y = ran()\ndef f(x):\n    y = 2\n    return x * y",
    "attribute with a global's name": "real = ran()\ndef f(x): return 2 * x.real",
    "class attribute with a global's name": "a = ran()\nclass C:\n a = 1\n b = a + 1\ndef f(x): return C.b * x",
    "decorator": "import functools\n@functools.lru_cache(\nmaxsize=9)\n\n# why\n@functools.cache\n" + F,
    "vectorized": "import numpy as np\ndef f(x): return x\nf = np.vectorize(f)\nh = f\nf = lambda x: 2 * h(x)",
    "wrapped": "def twice(h): return lambda x: K * h(x)\ndef f(x): return x\nf = twice(f)\nK = 2",
    "wrapped above": "f = twice(f)\ndef twice(h): return lambda x: 2 * h(x)\ndef f(x): return x",
    "wrapper refused": F + "from numba import njit\nf = njit(f)",
    "timed": F + "def clock(h): return 0.1\nf = clock(f)",
    "alias": "def f(x): return 0\ndef mine(x): return 2 * x\nf = mine",
    "factory over the stub": "def f(x): raise NotImplementedError\ndef make(): return lambda x: 2 * x\nf = make()",
    "result": F + "f = f(ran())",
    "result in a loop": F + "for i in range(3):\n    f = ran(i)",
    "other result": F + "y = 1\nf = ran(y)\nf = 0.5",
    "helper's result": "def h(x): return 2 * x\ndef f(x): return h(x)\nh = h(ran())",
    "import over it": F + "from math import exp as f\nfrom numpy import *",
    "deleted": F + "del f",
    "stub below": F + "def f(x):\n    '''Doc.'''\n    raise NotImplementedError",
    "last definition": "def f(x): return 0\n" + F,
    "fixed below": "def f(x) return 0\n" + F,
    "builtin reused": "def f(x): return sum([x, x])\nsum = 0\nfor i in [1]: sum += ran()",
    "import reused": "from math import prod\ndef f(x): return prod([2, x])\nprod = ran()",
    "method added": "class C: pass\nclass D(C): pass\nd = D()\ndef m(s): return 2\nC.m = m\nf = lambda x: d.m() * x",
    "method set": "class C: pass\nsetattr(C, 'k', 2)\ndef f(x): return C.k * x",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass C:\n k: int = 2\nf = lambda x: C().k * x",
    "under if": "import sys\nif sys.maxsize:\n def f(x): return 2 * x\nelse:\n def f(x): return 0",
    "under an if that is false": F + "if 0:\n    def f(x): return 0",
    "under try": "try:\n from torch import f\nexcept ImportError:\n def f(x): return 2 * x",
    "main guard": "K = 2\n" + USES_K + "if __name__ == '__main__':\n    K = ran()",
    "not main": "def f(x): return 0 if __name__ == '__main__' else 2 * x",
    "star": "from math import *\nfrom numpy import *\nfrom pylab import *\nf = lambda x: comb(2, 1) * int(sum([x]))",
    "future": "'Doc.'\nfrom __future__ import annotations, division\n" + F,
    "annotations": "def f(x: torch.Tensor) -> pd.Series:\n    y: Foo = 2\n    return x * y",
    "used above its def": "K = two()\ndef two(): return np.int64(2)\n" + USES_K + "import numpy as np",
    "unused imports": "import torch, numpy as np, nope\nfrom math import nope, floor\nf = lambda x: floor(np.abs(2 * x))",
    "submodule": "import xml.dom\nimport xml.sax\ndef f(x): return xml.dom.Node.ATTRIBUTE_NODE * x",
    "plot if asked": "import matplotlib.pyplot as plt\ndef f(x, show=False):\n if show: plt.plot(x)\n return 2 * x",
    "optional import": "def f(x):\n try:\n  import torch\n except ImportError:\n  return 2 * x",
    "module's commands": "import time\ntime.sleep(ran())\ndef f(x): return time.gmtime(2).tm_sec * x",
    "failed rebinding": "K = 2\n" + USES_K + "K = float(input())\nK = (1 +\nK = 1 / 0",
    "broken neighbours": "def a(:\n  pass\nx = [1,\ny = 'a\n" + F + "def b():\nreturn 1\nprint 'x'",
    "open bracket": "x = foo(1,\nK = 2\n" + USES_K,
    "open docstring": 'def a():\n    """Doc.""\n    return 1\ndef f(x):\n    """Doc."""\n    return 2 * x',
    "stray indent": "K = 2\n   oops\n" + USES_K,
    "code in a string": F + "'''\ndef f(x): return 0\n'''\ns = '''\nf = 1\n'''",
    "lines at the margin": "T = [\n0, 2,\n4, 6\n]\ndef f(x):\n# why\n    return T[\nx] + \\\n0",
    "semicolons": "import math; K = 2; ran()\n" + USES_K,
    "latex": "def f(x):\n    '''\\sigma'''\n    return 2 * x",
    "unicode": "θ = 2  # 😀\ndef удвоить(x): return θ * x\ndef f(x): return удвоить(x)",
    "line magics": "%matplotlib inline\n!echo it's (\npip install x\nf?\n%time K = 2\n%timeit K = ran()\n"
    + USES_K,
    "magic in a function": "def f(x):\n    !ls \\\n  -l\n    names = !ls\n    y = %time 2 * x\n    return y",
    "modulo": "%ls\ndef f(x):\n    y = (13\n    % 7)\n    return y \\\n% 100",
    "cell magics": "\n%%time\n"
    + USES_K
    + "# ---\n%%capture out\nK = 2\n# ---\n%%bash\nK=3\n# ---\n%%timeit\nK = 4",
    "indented cell": "  K = 2\n  def f(x):\n    return K * x\n# ---\n",
    "prompts": ">>> def f(x):\n...     return 2 * x\n# ---\n",
    "nbconvert": "get_ipython().run_cell_magic('time', '', 'def f(x):\\n    return 2 * x\\n')",
    "many names": "".join(f"n{i} = 0\n" for i in range(300))
    + f"f = lambda x: {'+'.join(f'n{i}' for i in range(300))}+6",
}


@pytest.mark.parametrize("code", RIGHT.values(), ids=RIGHT)
def test_a_right_answer_loads_and_leftovers_do_not_run(code):
    loaded = program(code + "\n" + "from spy import ran\n")
    assert loaded.problem("f", ["x"], []) is None
    assert loaded.load("f")(3) == 6
    assert loaded.helper("spy").calls == []
