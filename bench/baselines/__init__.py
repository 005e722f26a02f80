"""What Doorbuster is compared with, each set up to be as fast as it can be."""
