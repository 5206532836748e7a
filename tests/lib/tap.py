"""Runs the unittest cases of one file and reports them as TAP: tap.py FILE [WORD...]

With WORDs, only the tests whose names hold one of them run.
"""

import importlib.util
import signal
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.count = 0

    def line(self, status, test, directive=""):
        self.count += 1
        print(f"{status} {self.count} {test.id().replace('#', '')}{directive}", flush=True)

    def fail(self, test, error):
        self.line("not ok", test)
        for text in self._exc_info_to_string(error, test).splitlines():
            print("#", text)

    def addSuccess(self, test):
        self.line("ok", test)

    def addSkip(self, test, reason):
        self.line("ok", test, f" # SKIP {reason}")

    def addFailure(self, test, err):
        self.fail(test, err)

    def addError(self, test, err):
        self.fail(test, err)

    def addSubTest(self, test, subtest, err):
        if err:
            self.fail(subtest, err)


def main():
    # A background job, or one under nohup, would hand these down ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    path = Path(sys.argv[1])
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    sys.modules[path.stem] = module
    spec.loader.exec_module(module)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in sys.argv[2:]] or None
    result = TapResult()
    loader.loadTestsFromModule(module).run(result)
    print(f"1..{result.count}")


main()
