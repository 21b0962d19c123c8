"""Reading a text into a post: a row of units."""
