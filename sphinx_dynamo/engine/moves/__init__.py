"""Plans a move: what is asked for, and every edit that it calls for."""
