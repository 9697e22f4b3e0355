"""What Snakemake starts for each job: python launch.py RECIPE LOG THREADS.

On one machine the run's fork server does the job. On a cluster or under conda, this process does.
"""

import os
import socket
import sys

if address := os.environ.get("MEDSIFT_FORK_SERVER"):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        connection.send("\0".join(sys.argv[1:]).encode())
        sys.exit(connection.recv(1) != b"0")  # A job that was killed sends nothing.

from job import run

os._exit(not run(*sys.argv[1:]))  # Every file is closed, and unloading libraries only takes time.
