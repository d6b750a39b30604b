"""Orders of any number of lines, taken from the operator's menu."""
