"""The mlcomply command, which is a program that the wheel brings along."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("bin") / "mlcomply"
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, ["mlcomply", *sys.argv[1:]])


if __name__ == "__main__":
    main()
