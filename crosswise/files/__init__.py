"""Running a job over inputs: streams, folders and clusters."""
