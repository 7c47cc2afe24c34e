"""An interactive water wall, as a ROS 2 node graph.

The public Python interface is `msg`, `srv`, and the names in `__all__` of `geometry`'s modules,
`rewards.desk` and `errors`. Everything else is the wall's own, and may change.
"""

from pkgutil import extend_path

__version__ = "0.3.0"

# A checkout holds no generated `msg` and `srv` modules. They are found in the build's copy of this package.
__path__ = extend_path(__path__, __name__)
