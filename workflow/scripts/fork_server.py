"""Forks a process for each job of a local run: python fork_server.py SOCKET_DESCRIPTOR.

Each library is then imported once, not once per job, which halves the time of a small study.
"""

import os
import signal
import socket
import socketserver
import sys
import threading
from contextlib import suppress
from pathlib import Path

from job import load, run

from medsift.jobs.forking import note_usage

SNAKEMAKE = os.getppid()


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = sys.maxsize  # Snakemake decides how many jobs run at once.

    def process_request(self, request, client_address):
        self.arguments = request.recv(65536).decode().split("\0")
        with suppress(Exception):  # The job meets the same fault, and reports it.
            load(self.arguments[0])
        super().process_request(request, client_address)

    def service_actions(self):
        super().service_actions()
        if os.getppid() != SNAKEMAKE:
            os._exit(0)


class Job(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.socket.close()
        os.setpgrp()
        # Its workers must not hold the line open, or the job's death would go unnoticed.
        os.register_at_fork(after_in_child=self.request.close)
        threading.Thread(target=self.die_with_launcher, daemon=True).start()
        recipe, log, threads = self.server.arguments
        succeeded = run(recipe, log, threads)
        note_usage(Path(recipe), int(threads))
        self.request.send(b"0" if succeeded else b"1")

    def die_with_launcher(self):
        self.request.recv(1)
        os.killpg(0, signal.SIGKILL)


signal.signal(signal.SIGINT, signal.SIG_IGN)  # Snakemake stops the launchers, and they the jobs.
server = Server("", Job, bind_and_activate=False)
server.socket = socket.socket(fileno=int(sys.argv[1]))
server.serve_forever(poll_interval=0.2)
