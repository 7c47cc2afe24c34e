"""The `water-wall` command, one module for each subcommand."""
