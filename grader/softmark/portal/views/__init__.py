"""The pages. Those for students hang on `visitors.students`, and those for staff on `visitors.staff`."""
