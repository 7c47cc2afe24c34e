"""`python -m water_wall_ros.app.supervision.tied PROGRAM ...` runs a program that ends with its launcher."""

import os
import signal
import sys

from water_wall_ros.app.supervision.launcher import end_with_launcher

if __name__ == "__main__":
    end_with_launcher()  # which lasts through `exec`
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it
    os.execv(sys.argv[1], sys.argv[1:])
