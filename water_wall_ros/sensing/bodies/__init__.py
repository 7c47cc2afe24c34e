"""People as silhouettes: found in colour or depth images, steadied, and put on the wall."""
