"""Run a term: the roster, recorded work, staff's decisions, marks, regrades, exports and backups."""
