"""The real appliance in a simulated room, on a virtual clock."""
