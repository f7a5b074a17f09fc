"""A file for each command. They only parse and present, and import what they need when they run."""
