"""The measurements; each function prints one table."""
