"""Tables: the fictional one, an author's own, their split and their subgroups."""
