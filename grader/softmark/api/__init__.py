"""The jobs that the command line and the portal call."""
