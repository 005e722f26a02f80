"""Measures Doorbuster beside its baselines. Run `python3 -m bench --help`."""
