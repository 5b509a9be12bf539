"""Charts in one style. A template describes a chart; matplotlib is imported only when one must be drawn."""
