"""`shc import`: GLSL to SL that a team can keep.

    text -> preprocess -> syntax -> check -> program -> lower -> write -> verify

Every stage keeps all the sides of each `#if`. `importer.py` runs them.
"""
