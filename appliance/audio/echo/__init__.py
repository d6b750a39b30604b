"""Acoustic echo cancellation, and the estimates of delay and residual echo that it needs."""
