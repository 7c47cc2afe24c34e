"""Reads, watches and writes the files of a site."""
