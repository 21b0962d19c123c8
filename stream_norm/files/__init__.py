"""Reading and normalizing files and pipes, in constant memory."""
