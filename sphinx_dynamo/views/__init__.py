"""Format-neutral views of catalogs and matrices, and their text printers."""
