"""Reading and counting what a pack is learned from."""
