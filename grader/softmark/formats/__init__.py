"""Files that other programs write or read: tables, LMS downloads and uploads, CI results."""
