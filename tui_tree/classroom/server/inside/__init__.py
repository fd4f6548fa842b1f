"""What runs inside a forked process. The rest of the package is the server's side."""
