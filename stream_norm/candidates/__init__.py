"""What a noisy word may stand for, judged by its spelling alone."""
