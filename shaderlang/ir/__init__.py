"""The typed tree that the checker makes and every target reads, with what is known about its types and operations."""
