"""The checked Jinja dialect that lessons are written in."""
