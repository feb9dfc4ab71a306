"""What the catalog's directives show, as format-neutral blocks."""
