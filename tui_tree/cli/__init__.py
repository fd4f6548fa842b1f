"""The command line. Only `main` and the options load for --help; each command loads when run."""
