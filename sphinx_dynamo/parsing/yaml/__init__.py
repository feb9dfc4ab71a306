"""YAML as authors write it: read as text, with positions."""
