"""Run untrusted code in another process, confined and under limits. Knows nothing of grading.

The code to run is an *entry* module with `serve(channel)`, and `warm_up()` for the warm parent.
`forked` confines it with the kernel; `plain` is the portable, unconfined way.
"""
