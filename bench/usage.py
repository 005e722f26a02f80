"""A server's CPU time and memory, from /proc."""

import os
from pathlib import Path

from scratch_servers import Server


def cpu_seconds(server: Server) -> float:
    """User and system time of every thread of every process in the server's process group."""
    ticks = 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            stat = Path("/proc", pid, "stat").read_bytes()
        except OSError:
            continue  # it has just ended
        fields = stat.rpartition(b")")[2].split()
        group, user, system = int(fields[2]), int(fields[11]), int(fields[12])
        if group == server.pid:
            ticks += user + system
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_bytes(server: Server) -> int:
    pages = Path(f"/proc/{server.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE")
