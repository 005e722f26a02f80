"""Strikes real processes with faults in a sale, and checks the promises. Run `python3 -m chaos --help`."""
