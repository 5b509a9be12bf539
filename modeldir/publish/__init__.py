"""From findings and templates to files. Nothing here knows a lesson by name."""
