"""What the feeds send, a module for each, and the records that go out."""
