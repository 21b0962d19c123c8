"""From the chosen readings to edits, and the reasons for them."""
