"""From a camera's images to hands, pointers and silhouettes."""
