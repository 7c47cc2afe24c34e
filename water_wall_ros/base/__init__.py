"""What every other package stands on: plain data, settings, phrases and languages, files and kernels."""
