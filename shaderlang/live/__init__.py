"""`shc preview --live`: a server on this machine, and the page in `page/` that draws. It needs the `live` extra.

The server compiles, and plans the draw as the still preview does. All that the user changes lives in the page, which
says with each request which variant, mesh and images it wants.
"""


class BadRequest(Exception):
    """What was asked is not what the page would ask."""
