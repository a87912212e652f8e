"""Rewrites of function bodies, until only what SL can say is left."""
