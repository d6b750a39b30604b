"""What every agent can do beside its answers and forms."""
