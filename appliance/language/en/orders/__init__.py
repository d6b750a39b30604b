"""The English of orders: what is asked for, what is asked about, and how a line is said."""
