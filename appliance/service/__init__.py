"""The live appliance: the main process, and the two children that it keeps running."""
