"""Shared-memory queues between the processes."""
