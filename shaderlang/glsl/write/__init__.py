"""The printer of SL."""
