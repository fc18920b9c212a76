"""The web portal: a thin layer over the judge, the gradebook and the report templates.

`server` starts it. `site` holds what requests share, `views` answer them, and `visitors` says who asks.
"""
